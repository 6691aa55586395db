// Drops capabilities, extensions, execution modes and decorations.
#include "reducer/spirv/passes.h"

// What a module cannot do without is not worth a test.
static bool is_needed(const wr_editor *editor, const wr_instruction *instruction) {
  uint32_t first = wr_instruction_operand(instruction, 0);
  uint32_t second = wr_instruction_operand(instruction, 1);
  if (instruction->opcode == SpvOpCapability)
    return first == SpvCapabilityShader || first == SpvCapabilityKernel;
  if (!editor->must_run) return false;
  if (instruction->opcode == SpvOpExecutionMode) return second == SpvExecutionModeLocalSize;
  return instruction->opcode == SpvOpDecorate &&
         (second == SpvDecorationBinding || second == SpvDecorationDescriptorSet);
}

static bool is_declaration(uint32_t opcode) {
  wr_section section = wr_section_of(opcode);
  return section == WR_SECTION_CAPABILITIES || section == WR_SECTION_EXTENSIONS ||
         section == WR_SECTION_EXECUTION_MODES || section == WR_SECTION_ANNOTATIONS;
}

void wr_pass_drop_declarations(wr_editor *editor) {
  WR_FOREACH_BACKWARDS(each, editor->module) {
    if (is_declaration(each->opcode) && !is_needed(editor, each) && wr_editor_take(editor, each, 0))
      wr_instruction_remove(each);
  }
}
