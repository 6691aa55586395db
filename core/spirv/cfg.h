// A snapshot of a module's functions, blocks, edges and dominators. It holds until a label or a
// terminator changes. Blocks without a terminator and branches to nowhere are left out.
#pragma once

#include "core/spirv/module.h"

typedef WR_VECTOR(struct wr_block *) wr_blocks;

typedef struct wr_block {
  struct wr_function *function;
  wr_instruction *label, *terminator;
  wr_instruction *merge;              // Its OpLoopMerge or OpSelectionMerge, or NULL.
  wr_blocks successors, predecessors; // Each block once.
  uint32_t index;                     // In its function's `blocks`.
  bool reachable;
  struct wr_block *dominator;     // The immediate one; NULL for the entry and unreachable blocks.
  uint32_t tree_enter, tree_exit; // Its interval in a walk of the dominator tree.
} wr_block;

typedef struct wr_function {
  wr_instruction *definition, *end; // OpFunction and OpFunctionEnd.
  WR_VECTOR(wr_instruction *) parameters;
  wr_blocks blocks;            // In module order; none for a declaration.
  wr_blocks reverse_postorder; // The reachable ones.
} wr_function;

typedef struct {
  WR_VECTOR(wr_function *) functions;
  wr_block **block_by_id;
  wr_function **function_by_id;
  uint32_t id_limit;
} wr_cfg;

wr_cfg wr_cfg_build(wr_arena *arena, const wr_module *module);
// The block that an id labels or is defined in, or NULL.
wr_block *wr_cfg_block(const wr_cfg *cfg, uint32_t id);
// The function that an id names or is defined in, or NULL.
wr_function *wr_cfg_function(const wr_cfg *cfg, uint32_t id);
// A reachable block dominates itself. Unreachable blocks neither dominate nor are dominated.
bool wr_block_dominates(const wr_block *dominator, const wr_block *block);
// The first instruction after the label, phis and variables.
wr_instruction *wr_block_body_start(const wr_block *block);
// Has its successors' phis name another label, for when its terminator moves to another block.
void wr_block_rename_in_phis(const wr_block *block, uint32_t label);
// Where code at the block's end goes: before its merge instruction or terminator.
static inline wr_instruction *wr_block_body_end(const wr_block *block) {
  return block->merge ? block->merge : block->terminator;
}

// From the instruction after the label up to and including the terminator.
#define WR_FOREACH_IN_BLOCK(instruction, block) \
  for (wr_instruction *instruction = wr_instruction_following((block)->label); \
       instruction && instruction->opcode != SpvOpLabel && \
       instruction->opcode != SpvOpFunctionEnd; \
       instruction = wr_instruction_following(instruction))
