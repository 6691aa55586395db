// Engines hand the mutator whatever bytes they have, and it has no validator. This much of validity
// lets the mutations follow ids and operands without checks of their own.
#include "mutators/spirv/mutations/mutator.h"

static bool has_required_operands(const wr_instruction *instruction, const wr_opcode_info *info) {
  size_t required = 0;
  for (size_t i = 0; i < info->operand_count; i++)
    required += info->operands[i].quantity == WR_QUANTITY_ONE;
  return instruction->operand_count >= required &&
         (instruction->opcode != SpvOpPhi || instruction->operand_count % 2 == 0);
}

static bool is_sound_type(const wr_module *module, const wr_instruction *type) {
  uint32_t first = wr_instruction_operand(type, 0), second = wr_instruction_operand(type, 1);
  switch (type->opcode) {
  case SpvOpTypeInt:
  case SpvOpTypeFloat: return first == 8 || first == 16 || first == 32 || first == 64;
  case SpvOpTypeVector: return wr_type_is_scalar(module, first) && second >= 2 && second <= 16;
  case SpvOpTypeMatrix: return wr_module_opcode_of(module, first) == SpvOpTypeVector;
  default: return true;
  }
}

static bool is_sound(const wr_module *module, const wr_instruction *instruction) {
  const wr_opcode_info *info = wr_opcode_find(instruction->opcode);
  if (!info) return true;
  if (!has_required_operands(instruction, info) || !is_sound_type(module, instruction))
    return false;
  if (info->has_result && (wr_module_definition(module, instruction->result) != instruction ||
                           instruction->result >= module->bound))
    return false;
  return !info->has_type || wr_module_definition(module, instruction->type);
}

// Every label starts a block that ends, in a function that ends.
static bool has_whole_blocks(const wr_module *module) {
  bool in_function = false, in_block = false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction || each->opcode == SpvOpFunctionEnd) {
      if (in_block || in_function == (each->opcode == SpvOpFunction)) return false;
      in_function = !in_function;
    } else if (each->opcode == SpvOpLabel || wr_opcode_is_terminator(each->opcode)) {
      if (!in_function || in_block == (each->opcode == SpvOpLabel)) return false;
      in_block = !in_block;
    }
  }
  return !in_function;
}

bool wr_module_is_well_formed(const wr_module *module) {
  if (module->bound > WR_ID_LIMIT / 2 || !has_whole_blocks(module)) return false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!is_sound(module, each)) return false;
  }
  return true;
}
