// Sends the branches to an empty block on to where it goes.
#include "reducer/spirv/passes.h"

static void bypass(wr_editor *editor, const wr_block *block, const wr_block *target) {
  uint32_t label = block->label->result;
  // With one way in, the target's phis can keep their values.
  WR_FOREACH_IN_BLOCK(each, target) {
    for (uint32_t i = 1; each->opcode == SpvOpPhi && i < each->operand_count; i += 2) {
      if (each->operands[i] == label)
        each->operands[i] = block->predecessors.items[0]->label->result;
    }
  }
  WR_FOREACH(source, &block->predecessors) {
    WR_FOREACH_ID_OPERAND(operand, editor->module, (*source)->terminator) {
      if (*operand->words == label) *operand->words = target->label->result;
    }
  }
}

void wr_pass_bypass_blocks(wr_editor *editor) {
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    if (block->label->next->opcode == SpvOpBranch && block->predecessors.count &&
        block->successors.count && wr_editor_take(editor, block->label, 0))
      bypass(editor, block, block->successors.items[0]);
  }
}
