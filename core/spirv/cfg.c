#include "core/spirv/cfg.h"

#include "core/spirv/operands.h"

static void finish_block(wr_arena *arena, wr_cfg *cfg, wr_block *block,
                         wr_instruction *terminator) {
  block->terminator = terminator;
  block->index = (uint32_t)block->function->blocks.count;
  WR_PUSH(arena, &block->function->blocks, block);
  for (const wr_instruction *each = block->label; each != terminator; each = each->next) {
    if (each->result) cfg->block_by_id[each->result] = block;
  }
}

// Returns the function's last instruction.
static wr_instruction *collect_function(wr_arena *arena, wr_cfg *cfg, wr_instruction *definition) {
  wr_function *function = WR_NEW(arena, wr_function);
  function->definition = definition;
  wr_block *block = NULL;
  wr_instruction *each = definition;
  for (; each && each->opcode != SpvOpFunctionEnd; each = each->next) {
    if (each->result) cfg->function_by_id[each->result] = function;
    if (each->opcode == SpvOpFunctionParameter) {
      WR_PUSH(arena, &function->parameters, each);
    } else if (each->opcode == SpvOpLabel) {
      block = WR_NEW(arena, wr_block);
      *block = (wr_block){.function = function, .label = each};
    } else if (block && (each->opcode == SpvOpLoopMerge || each->opcode == SpvOpSelectionMerge)) {
      block->merge = each;
    } else if (block && wr_opcode_is_terminator(each->opcode)) {
      finish_block(arena, cfg, block, each);
      block = NULL;
    }
  }
  function->end = each;
  WR_PUSH(arena, &cfg->functions, function);
  return each;
}

static void connect_block(wr_arena *arena, const wr_module *module, const wr_cfg *cfg,
                          wr_block *block) {
  WR_FOREACH_ID_OPERAND(operand, module, block->terminator) {
    wr_block *target = wr_cfg_block(cfg, *operand->words);
    if (!target || target->label->result != *operand->words || target->function != block->function)
      continue;
    wr_blocks *sources = &target->predecessors;
    if (sources->count && sources->items[sources->count - 1] == block) continue;
    WR_PUSH(arena, sources, block);
    WR_PUSH(arena, &block->successors, target);
  }
}

// With a stack of its own, because a long chain of blocks would overflow the machine's.
static void order_blocks(wr_arena *arena, wr_function *function) {
  size_t count = function->blocks.count, depth = 0, unfilled = count;
  wr_block **stack = WR_NEW_ARRAY(arena, wr_block *, count);
  wr_block **order = WR_NEW_ARRAY(arena, wr_block *, count);
  uint32_t *visited_successors = WR_NEW_ARRAY(arena, uint32_t, count);
  stack[depth++] = function->blocks.items[0];
  stack[0]->reachable = true;
  while (depth) {
    wr_block *block = stack[depth - 1];
    if (visited_successors[block->index] == block->successors.count) {
      order[--unfilled] = stack[--depth];
      continue;
    }
    wr_block *successor = block->successors.items[visited_successors[block->index]++];
    if (!successor->reachable) stack[depth++] = successor;
    successor->reachable = true;
  }
  function->reverse_postorder = (wr_blocks){order + unfilled, count - unfilled, 0};
}

static wr_block *common_dominator(wr_block *first, wr_block *second, const uint32_t *rank) {
  while (first != second) {
    if (rank[first->index] > rank[second->index])
      first = first->dominator;
    else
      second = second->dominator;
  }
  return first;
}

// The iterative algorithm of Cooper, Harvey and Kennedy.
static void find_dominators(wr_arena *arena, const wr_function *function) {
  wr_blocks order = function->reverse_postorder;
  uint32_t *rank = WR_NEW_ARRAY(arena, uint32_t, function->blocks.count);
  for (uint32_t i = 0; i < order.count; i++) rank[order.items[i]->index] = i;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 1; i < order.count; i++) {
      wr_block *dominator = NULL;
      WR_FOREACH(source, &order.items[i]->predecessors) {
        if (*source != order.items[0] && !(*source)->dominator) continue;
        dominator = dominator ? common_dominator(dominator, *source, rank) : *source;
      }
      changed |= order.items[i]->dominator != dominator;
      order.items[i]->dominator = dominator;
    }
  }
}

// A dominator precedes its blocks in reverse postorder, so two sweeps replace a tree walk.
static void number_dominator_tree(wr_arena *arena, const wr_function *function) {
  wr_blocks order = function->reverse_postorder;
  uint32_t *descendants = WR_NEW_ARRAY(arena, uint32_t, function->blocks.count);
  for (size_t i = order.count - 1; i > 0; i--)
    descendants[order.items[i]->dominator->index] += descendants[order.items[i]->index] + 1;
  WR_FOREACH(each, &order) {
    wr_block *block = *each;
    if (block->dominator) {
      block->tree_enter = block->dominator->tree_exit + 1;
      block->dominator->tree_exit += descendants[block->index] + 1;
    }
    block->tree_exit = block->tree_enter;
  }
}

wr_cfg wr_cfg_build(wr_arena *arena, const wr_module *module) {
  wr_cfg cfg = {.id_limit = (uint32_t)module->definitions.count};
  cfg.block_by_id = WR_NEW_ARRAY(arena, wr_block *, cfg.id_limit);
  cfg.function_by_id = WR_NEW_ARRAY(arena, wr_function *, cfg.id_limit);
  for (wr_instruction *each = module->first; each; each = each ? each->next : NULL) {
    if (each->opcode == SpvOpFunction) each = collect_function(arena, &cfg, each);
  }
  WR_FOREACH(function, &cfg.functions) {
    if (!(*function)->blocks.count) continue;
    WR_FOREACH(block, &(*function)->blocks) connect_block(arena, module, &cfg, *block);
    order_blocks(arena, *function);
    find_dominators(arena, *function);
    number_dominator_tree(arena, *function);
  }
  return cfg;
}

wr_block *wr_cfg_block(const wr_cfg *cfg, uint32_t id) {
  return id < cfg->id_limit ? cfg->block_by_id[id] : NULL;
}

wr_function *wr_cfg_function(const wr_cfg *cfg, uint32_t id) {
  return id < cfg->id_limit ? cfg->function_by_id[id] : NULL;
}

bool wr_block_dominates(const wr_block *dominator, const wr_block *block) {
  return dominator->reachable && block->reachable && dominator->function == block->function &&
         dominator->tree_enter <= block->tree_enter && block->tree_enter <= dominator->tree_exit;
}

wr_instruction *wr_block_body_start(const wr_block *block) {
  wr_instruction *start = block->label->next;
  // Line and debug instructions may stand among the phis and variables.
  WR_FOREACH_IN_BLOCK(instruction, block) {
    if (instruction->opcode == SpvOpPhi || instruction->opcode == SpvOpVariable)
      start = instruction->next;
    else if (instruction->opcode != SpvOpLine && instruction->opcode != SpvOpNoLine &&
             instruction->opcode != SpvOpExtInst)
      break;
  }
  return start;
}

void wr_block_rename_in_phis(const wr_block *block, uint32_t label) {
  WR_FOREACH(successor, &block->successors) {
    WR_FOREACH_IN_BLOCK(each, *successor) {
      for (uint32_t i = 1; each->opcode == SpvOpPhi && i < each->operand_count; i += 2) {
        if (each->operands[i] == block->label->result) each->operands[i] = label;
      }
    }
  }
}
