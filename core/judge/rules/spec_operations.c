#include "core/judge/rules/spec_operations.h"

#include "core/spirv/builder.h"

bool wr_spec_operations_expose(wr_module *module) {
  if (!wr_module_find(module, SpvOpSpecConstantOp)) return false;
  wr_builder builder = wr_builder_create(module);
  uint32_t nothing = wr_builder_type_void(&builder);
  uint32_t type = wr_builder_declare(&builder, SpvOpTypeFunction, 0, WR_WORDS(nothing));
  wr_builder_emit(&builder, SpvOpFunction, nothing, WR_WORDS(SpvFunctionControlMaskNone, type));
  wr_builder_emit(&builder, SpvOpLabel, 0, WR_NO_WORDS);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) break;
    if (each->opcode == SpvOpSpecConstantOp && each->operand_count)
      wr_builder_emit(&builder, each->operands[0], each->type,
                      (wr_words){each->operands + 1, each->operand_count - 1, 0});
  }
  wr_builder_emit(&builder, SpvOpReturn, 0, WR_NO_WORDS);
  wr_builder_emit(&builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  return true;
}

bool wr_spec_operations_are_new(const wr_module *input, const wr_module *output) {
  WR_FOREACH_INSTRUCTION(each, output) {
    if (each->opcode == SpvOpFunction) break;
    if (each->opcode != SpvOpSpecConstantOp) continue;
    const wr_instruction *old = wr_module_definition(input, each->result);
    if (!old || old->opcode != each->opcode || old->type != each->type ||
        !wr_words_equal(wr_instruction_operands(old), wr_instruction_operands(each)))
      return true;
  }
  return false;
}
