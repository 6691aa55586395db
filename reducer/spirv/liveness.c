#include "reducer/spirv/liveness.h"

#include "core/spirv/operands.h"
#include "core/spirv/types.h"

enum { LONGEST_POINTER_CHAIN = 16 };

typedef struct store {
  const wr_instruction *instruction;
  struct store *next;
} store;

typedef struct {
  wr_arena *arena;
  const wr_module *module;
  wr_id_set live, spared;
  store **stores; // By variable.
  wr_words pending;
} marking;

wr_id_set wr_id_set_create(wr_arena *arena, const wr_module *module) {
  uint32_t limit = (uint32_t)module->definitions.count;
  return (wr_id_set){WR_NEW_ARRAY(arena, bool, limit), limit};
}

static void mark(marking *marks, uint32_t id) {
  if (!wr_module_definition(marks->module, id) || marks->live.flags[id]) return;
  marks->live.flags[id] = true;
  WR_PUSH(marks->arena, &marks->pending, id);
}

wr_id_set wr_find_attached_blocks(wr_arena *arena, const wr_module *module, const wr_cfg *cfg,
                                  wr_id_set spared) {
  marking marks = {arena, module, wr_id_set_create(arena, module)};
  WR_FOREACH(function, &cfg->functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      uint32_t label = (*block)->label->result;
      if (!(*block)->index || wr_id_set_has(spared, label)) mark(&marks, label);
    }
  }
  while (marks.pending.count) {
    const wr_block *block = wr_cfg_block(cfg, marks.pending.items[--marks.pending.count]);
    if (!block) continue;
    WR_FOREACH(next, &block->successors) mark(&marks, (*next)->label->result);
    if (!block->merge) continue;
    WR_FOREACH_ID_OPERAND(operand, module, block->merge) mark(&marks, *operand->words);
  }
  return marks.live;
}

uint32_t wr_stored_local(const wr_module *module, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpStore) return 0;
  for (int step = 0; instruction && step < LONGEST_POINTER_CHAIN; step++) {
    instruction = wr_module_definition(module, wr_instruction_operand(instruction, 0));
    uint32_t opcode = instruction ? instruction->opcode : SpvOpNop;
    if (opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain) continue;
    uint32_t storage = wr_instruction_operand(instruction, 0);
    bool is_local = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
    return opcode == SpvOpVariable && is_local ? instruction->result : 0;
  }
  return 0;
}

static bool is_structure(uint32_t opcode) {
  return opcode == SpvOpLabel || opcode == SpvOpFunctionParameter || opcode == SpvOpFunctionEnd ||
         opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge ||
         wr_opcode_is_terminator(opcode);
}

bool wr_has_effect(const wr_module *module, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (is_structure(opcode)) return false;
  if (!instruction->result || opcode == SpvOpFunctionCall) return true;
  if (opcode != SpvOpExtInst) return wr_opcode_class_of(opcode) == WR_CLASS_ATOMIC;
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    if (wr_type_pointee(module, wr_type_of(module, *operand->words))) return true;
  }
  return false;
}

static void mark_operands(marking *marks, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  mark(marks, instruction->type);
  WR_FOREACH_OPERAND(operand, marks->module, instruction) {
    bool only_names = operand->index == 0
                          ? wr_opcode_describes_target(opcode) || opcode == SpvOpTypeForwardPointer
                          : opcode == SpvOpEntryPoint && operand->index > 1;
    if (!only_names &&
        (operand->category == WR_OPERAND_ID || operand->category == WR_OPERAND_UNKNOWN))
      mark(marks, *operand->words);
  }
}

static void mark_root(marking *marks, const wr_instruction *instruction) {
  if (instruction->result)
    mark(marks, instruction->result);
  else
    mark_operands(marks, instruction);
}

static void mark_body(marking *marks, const wr_instruction *function) {
  for (const wr_instruction *each = function->next; each && each->opcode != SpvOpFunctionEnd;
       each = each->next) {
    if (is_structure(each->opcode) || wr_id_set_has(marks->spared, each->result) ||
        (wr_has_effect(marks->module, each) && !wr_stored_local(marks->module, each)))
      mark_root(marks, each);
  }
}

// Marks the roots outside functions, and notes the stores that count once their variable does.
static void start_marking(marking *marks) {
  bool in_function = false;
  WR_FOREACH_INSTRUCTION(each, marks->module) {
    if (!in_function && (!each->result || wr_id_set_has(marks->spared, each->result)))
      mark_root(marks, each);
    if (each->opcode == SpvOpFunction || each->opcode == SpvOpFunctionEnd)
      in_function = each->opcode == SpvOpFunction;
    uint32_t variable = wr_stored_local(marks->module, each);
    if (variable)
      marks->stores[variable] =
          wr_arena_copy(marks->arena, &(store){each, marks->stores[variable]}, sizeof(store));
  }
}

wr_id_set wr_find_live_ids(wr_arena *arena, const wr_module *module, wr_id_set spared) {
  marking marks = {arena, module, wr_id_set_create(arena, module), spared,
                   WR_NEW_ARRAY(arena, store *, module->definitions.count)};
  start_marking(&marks);
  while (marks.pending.count) {
    uint32_t id = marks.pending.items[--marks.pending.count];
    const wr_instruction *definition = wr_module_definition(module, id);
    mark_operands(&marks, definition);
    if (definition->opcode == SpvOpFunction) mark_body(&marks, definition);
    for (const store *each = marks.stores[id]; each; each = each->next)
      mark_operands(&marks, each->instruction);
  }
  return marks.live;
}

wr_id_set wr_find_dead_ids(wr_arena *arena, const wr_module *module, const wr_cfg *cfg) {
  wr_id_set attached = wr_find_attached_blocks(arena, module, cfg, (wr_id_set){0});
  wr_id_set live = wr_find_live_ids(arena, module, (wr_id_set){0});
  wr_id_set dead = wr_id_set_create(arena, module);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->result && each->opcode != SpvOpFunctionParameter)
      dead.flags[each->result] =
          !wr_id_set_has(each->opcode == SpvOpLabel ? attached : live, each->result);
  }
  return dead;
}
