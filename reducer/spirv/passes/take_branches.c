// Makes a conditional branch or a switch always go to one target: the variant says which.
#include "reducer/spirv/passes.h"

// The last block of a loop must be able to go back.
static bool drops_back_edge(const wr_block *block, const wr_block *target) {
  WR_FOREACH(other, &block->successors) {
    if (*other != target && wr_block_dominates(*other, block)) return true;
  }
  return false;
}

void wr_pass_take_branches(wr_editor *editor) {
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    if (block->terminator->opcode == SpvOpBranch || editor->variant >= block->successors.count)
      continue;
    const wr_block *target = block->successors.items[editor->variant];
    if (!drops_back_edge(block, target) &&
        wr_editor_take(editor, block->label, target->label->result))
      wr_editor_branch(editor, block, target->label->result);
  }
}
