#include "reducer/spirv/plainness.h"

#include "core/spirv/operands.h"
#include "core/spirv/types.h"

uint64_t wr_small_number(const wr_module *module, uint32_t type, unsigned number) {
  if (!number || !wr_type_is_float(module, type)) return number;
  uint32_t width = wr_type_width(module, type);
  unsigned fraction_bits = width == 16 ? 10 : width == 64 ? 52 : 23;
  uint64_t bias = width == 16 ? 15 : width == 64 ? 1023 : 127;
  unsigned exponent = 31 - (unsigned)__builtin_clz(number);
  uint64_t fraction = (uint64_t)(number - (1U << exponent)) << (fraction_bits - exponent);
  return (bias + exponent) << fraction_bits | fraction;
}

static uint64_t opcode_oddity(const wr_instruction *instruction) {
  switch (instruction->opcode) {
  case SpvOpIAdd:
  case SpvOpFAdd:
  case SpvOpULessThan:
  case SpvOpFOrdLessThan:
  case SpvOpLogicalAnd:
  case SpvOpAccessChain:
  case SpvOpReturn:
  case SpvOpBranch:
  case SpvOpConstant:
  case SpvOpConstantTrue:
  case SpvOpConstantFalse: return 0;
  case SpvOpTypeInt:
  case SpvOpTypeFloat:
    return (wr_instruction_operand(instruction, 0) != 32) + wr_instruction_operand(instruction, 1);
  case SpvOpUndef:
  case SpvOpSwitch:
  case SpvOpSpecConstantComposite: return 2;
  default: return 1;
  }
}

uint64_t wr_instruction_oddity(const wr_instruction *instruction) {
  uint64_t oddity = opcode_oddity(instruction);
  WR_FOREACH_ID_OPERAND(operand, instruction->module, instruction) {
    const wr_instruction *value = wr_module_definition(instruction->module, *operand->words);
    oddity += value && value->type && !wr_opcode_is_constant(value->opcode);
  }
  return oddity;
}

static uint64_t constant_magnitude(const wr_instruction *constant) {
  uint64_t bits = 0;
  wr_constant_bits(constant->module, constant->result, &bits);
  for (unsigned number = 0; number < WR_SMALL_NUMBER_LIMIT; number++) {
    if (bits == wr_small_number(constant->module, constant->type, number)) return number;
  }
  return WR_SMALL_NUMBER_LIMIT + (bits >> 32) + (uint32_t)bits;
}

uint64_t wr_instruction_magnitude(const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpConstant) return constant_magnitude(instruction);
  uint64_t magnitude = 0;
  WR_FOREACH_OPERAND(operand, instruction->module, instruction) {
    for (uint32_t i = 0; operand->category != WR_OPERAND_ID && i < operand->word_count; i++)
      magnitude += operand->words[i];
  }
  return magnitude;
}

bool wr_stage_is_graphics(const wr_instruction *entry_point) {
  uint32_t model = wr_instruction_operand(entry_point, 0);
  return entry_point->operand_count && model != SpvExecutionModelGLCompute &&
         model != SpvExecutionModelKernel;
}
