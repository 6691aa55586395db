// Ranks blocks so that a construct comes before its continue target, and that before its merge
// block. Of the invocations that have diverged, those at the lowest rank go first, and so they meet
// the others where the structure says that they do.
#include "core/interpreter/instructions/instructions.h"
#include "core/spirv/cfg.h"

typedef struct {
  const wr_block *block;
  uint32_t visited; // Of its followers.
} frame;

// What the search visits first ends up last.
static const wr_block *follower(const wr_cfg *cfg, const wr_block *block, uint32_t index) {
  uint32_t declared = !block->merge ? 0 : block->merge->opcode == SpvOpLoopMerge ? 2 : 1;
  if (index < declared) return wr_cfg_block(cfg, wr_instruction_operand(block->merge, index));
  uint32_t later = index - declared;
  size_t count = block->successors.count;
  return later < count ? block->successors.items[count - 1 - later] : NULL;
}

static const wr_op *first_op(const wr_program *program, const wr_block *block) {
  return &program->ops.items[wr_program_id(program, block->label->result)->index];
}

static wr_block_place *place_of(const wr_program *program, const wr_block *block) {
  return &program->block_places[first_op(program, block)->block];
}

static void rank_function(wr_arena *arena, wr_program *program, const wr_cfg *cfg,
                          const wr_function *function) {
  bool *seen = WR_NEW_ARRAY(arena, bool, function->blocks.count);
  uint32_t rank = (uint32_t)function->blocks.count;
  WR_VECTOR(frame) stack = {0};
  WR_PUSH(arena, &stack, (frame){function->blocks.items[0]});
  while (stack.count) {
    frame *top = &stack.items[stack.count - 1];
    const wr_block *next = follower(cfg, top->block, top->visited++);
    if (!next) {
      place_of(program, top->block)->rank = rank--;
      stack.count--;
    } else if (next->function == function && !seen[next->index]) {
      seen[next->index] = true;
      WR_PUSH(arena, &stack, (frame){next});
    }
  }
}

// The blocks from which a back edge can be reached without passing the header, and the header.
static wr_blocks cycle_of(wr_arena *arena, wr_block *header, bool *is_in_cycle) {
  wr_blocks cycle = {0};
  WR_PUSH(arena, &cycle, header);
  is_in_cycle[header->index] = true;
  for (size_t i = 0; i < cycle.count; i++) {
    WR_FOREACH(each, &cycle.items[i]->predecessors) {
      if (is_in_cycle[(*each)->index] || !wr_block_dominates(header, *each)) continue;
      is_in_cycle[(*each)->index] = true;
      WR_PUSH(arena, &cycle, *each);
    }
  }
  return cycle;
}

static bool may_wait(const wr_program *program, const wr_block *block) {
  const wr_op *op = first_op(program, block), *end = program->ops.items + program->ops.count;
  for (uint32_t index = op->block; op < end && op->block == index; op++)
    if ((op->company && op->opcode != SpvOpNop) || op->opcode == SpvOpFunctionCall) return true;
  return false;
}

static void drop_rendezvous(wr_program *program, const wr_block *block) {
  wr_op *op = program->ops.items + (first_op(program, block) - program->ops.items);
  while (op->instruction != block->terminator) op++;
  if (!op->company) return;
  op->company = WR_ALONE;
  op->run = wr_run_nothing;
}

static void examine_loop(wr_program *program, const wr_cfg *cfg, wr_block *header) {
  WR_SCOPED_ARENA(arena);
  const wr_blocks *blocks = &header->function->blocks;
  const wr_block *merge = wr_cfg_block(cfg, wr_instruction_operand(header->merge, 0));
  bool *is_in_cycle = WR_NEW_ARRAY(&arena, bool, blocks->count), waits = false;
  wr_blocks cycle = cycle_of(&arena, header, is_in_cycle);
  if (!merge || merge->function != header->function) return;
  uint32_t first = place_of(program, header)->rank, end = place_of(program, merge)->rank;
  WR_FOREACH(block, blocks) {
    wr_block_place *place = place_of(program, *block);
    if (place->rank < first || place->rank >= end) continue;
    place->leaves_loop |= cycle.count > 1 && !is_in_cycle[(*block)->index];
    waits |= may_wait(program, *block);
  }
  WR_FOREACH(block, &header->predecessors) {
    if (!waits && is_in_cycle[(*block)->index]) drop_rendezvous(program, *block);
  }
}

// An inner switch comes after the outer one, and overrides it.
static void examine_switch(wr_program *program, const wr_cfg *cfg, const wr_block *header) {
  const wr_block *merge = wr_cfg_block(cfg, wr_instruction_operand(header->merge, 0));
  if (!merge || merge->function != header->function) return;
  const wr_op *branch = first_op(program, header);
  while (branch->instruction != header->terminator) branch++;
  uint32_t first = place_of(program, header)->rank, end = place_of(program, merge)->rank;
  WR_FOREACH(block, &header->function->blocks) {
    wr_block_place *place = place_of(program, *block);
    if (place->rank > first && place->rank < end) place->within_switch = branch;
  }
}

void wr_place_blocks(wr_program *program) {
  WR_SCOPED_ARENA(arena);
  wr_cfg cfg = wr_cfg_build(&arena, program->module);
  program->block_places =
      WR_NEW_ARRAY(program->arena, wr_block_place, program->interface.block_count);
  WR_FOREACH(function, &cfg.functions) {
    if (!wr_program_id(program, (*function)->definition->result)->is_queued) continue;
    rank_function(&arena, program, &cfg, *function);
    WR_FOREACH(block, &(*function)->reverse_postorder) {
      if ((*block)->merge && (*block)->merge->opcode == SpvOpLoopMerge)
        examine_loop(program, &cfg, *block);
      else if ((*block)->merge && (*block)->terminator->opcode == SpvOpSwitch)
        examine_switch(program, &cfg, *block);
    }
  }
}
