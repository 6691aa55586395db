// Moves members to offset 0, makes workgroups one invocation, and indexes the first element.
#include "reducer/spirv/passes.h"

static void lower(wr_editor *editor, wr_instruction *instruction, uint32_t first, uint32_t lowest) {
  for (uint32_t i = first; i < instruction->operand_count; i++) {
    if (instruction->operands[i] > lowest && wr_editor_take(editor, instruction, i))
      instruction->operands[i] = lowest;
  }
}

void wr_pass_lower_literals(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    uint32_t second = wr_instruction_operand(each, 1), third = wr_instruction_operand(each, 2);
    switch (each->opcode) {
    case SpvOpMemberDecorate:
      if (second == 0 && third == SpvDecorationOffset) lower(editor, each, 3, 0);
      break;
    case SpvOpExecutionMode:
      if (second == SpvExecutionModeLocalSize) lower(editor, each, 2, 1);
      break;
    case SpvOpCompositeExtract: lower(editor, each, 1, 0); break;
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle: lower(editor, each, 2, 0); break;
    default: break;
    }
  }
}
