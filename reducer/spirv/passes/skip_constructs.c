// Goes straight from the header of a selection or loop to its merge block.
#include "reducer/spirv/passes.h"

void wr_pass_skip_constructs(wr_editor *editor) {
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    if (!block->merge || !wr_editor_take(editor, block->label, 0)) continue;
    wr_editor_branch(editor, block, wr_instruction_operand(block->merge, 0));
    wr_instruction_remove(block->merge);
  }
}
