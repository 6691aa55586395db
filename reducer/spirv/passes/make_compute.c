// Turns another stage into a compute shader, which is what a device can confirm.
#include "reducer/spirv/passes.h"
#include "reducer/spirv/plainness.h"

void wr_pass_make_compute(wr_editor *editor) {
  wr_instruction *entry = wr_module_entry_point(editor->module, "");
  if (!editor->must_run || !entry || !wr_stage_is_graphics(entry) ||
      !wr_editor_take(editor, entry, 0))
    return;
  uint32_t function = wr_instruction_operand(entry, 1);
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (each->opcode == SpvOpExecutionMode && wr_instruction_operand(each, 0) == function)
      wr_instruction_remove(each);
  }
  entry->operands[0] = SpvExecutionModelGLCompute;
  wr_builder_declare(&editor->builder, SpvOpExecutionMode, 0,
                     WR_WORDS(function, SpvExecutionModeLocalSize, 1, 1, 1));
}
