// Ranks blocks so that a construct comes before its continue target, and that before its merge
// block. Of the invocations that have diverged, those at the lowest rank go first, and so they meet
// the others where the structure says that they do.
#include "core/interpreter/program.h"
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
      uint32_t first_op = wr_program_id(program, top->block->label->result)->index;
      program->block_ranks[program->ops.items[first_op].block] = rank--;
      stack.count--;
    } else if (next->function == function && !seen[next->index]) {
      seen[next->index] = true;
      WR_PUSH(arena, &stack, (frame){next});
    }
  }
}

void wr_rank_blocks(wr_program *program) {
  WR_SCOPED_ARENA(arena);
  wr_cfg cfg = wr_cfg_build(&arena, program->module);
  program->block_ranks = WR_NEW_ARRAY(program->arena, uint32_t, program->interface.block_count);
  WR_FOREACH(function, &cfg.functions) {
    if (wr_program_id(program, (*function)->definition->result)->is_queued)
      rank_function(&arena, program, &cfg, *function);
  }
}
