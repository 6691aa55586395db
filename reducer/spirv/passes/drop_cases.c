// Drops a switch's cases. In variant 1 the first case that goes becomes the default.
#include "reducer/spirv/passes.h"

void wr_pass_drop_cases(wr_editor *editor) {
  wr_module *module = editor->module;
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    wr_instruction *branch = block->terminator;
    if (branch->opcode != SpvOpSwitch) continue;
    uint32_t selector = wr_type_of(module, wr_instruction_operand(branch, 0));
    uint32_t step = wr_type_width(module, selector) > 32 ? 3 : 2;
    for (uint32_t end = branch->operand_count; end >= 2 + step; end -= step) {
      if (!wr_editor_take(editor, block->label, branch->operands[end - step])) continue;
      if (editor->variant) branch->operands[1] = branch->operands[end - 1];
      wr_instruction_splice(module, branch, end - step, step, WR_NO_WORDS);
    }
  }
}
