#include "core/spirv/types.h"

static uint32_t operand_of(const wr_module *module, uint32_t id, uint32_t opcode, size_t index) {
  const wr_instruction *definition = wr_module_definition(module, id);
  return definition && definition->opcode == opcode ? wr_instruction_operand(definition, index) : 0;
}

uint32_t wr_type_of(const wr_module *module, uint32_t value) {
  const wr_instruction *definition = wr_module_definition(module, value);
  return definition ? definition->type : 0;
}

uint32_t wr_type_scalar(const wr_module *module, uint32_t type) {
  uint32_t column = operand_of(module, type, SpvOpTypeMatrix, 0);
  if (column) type = column;
  uint32_t component = operand_of(module, type, SpvOpTypeVector, 0);
  return component ? component : type;
}

uint32_t wr_type_width(const wr_module *module, uint32_t type) {
  uint32_t scalar = wr_type_scalar(module, type);
  return operand_of(module, scalar, SpvOpTypeInt, 0) |
         operand_of(module, scalar, SpvOpTypeFloat, 0);
}

bool wr_type_is_signed(const wr_module *module, uint32_t type) {
  return operand_of(module, wr_type_scalar(module, type), SpvOpTypeInt, 1);
}

bool wr_type_is_integer(const wr_module *module, uint32_t type) {
  return wr_module_opcode_of(module, wr_type_scalar(module, type)) == SpvOpTypeInt;
}

bool wr_type_is_float(const wr_module *module, uint32_t type) {
  return wr_module_opcode_of(module, wr_type_scalar(module, type)) == SpvOpTypeFloat;
}

bool wr_type_is_bool(const wr_module *module, uint32_t type) {
  return wr_module_opcode_of(module, wr_type_scalar(module, type)) == SpvOpTypeBool;
}

bool wr_type_is_scalar(const wr_module *module, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(module, type);
  return opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat || opcode == SpvOpTypeBool;
}

bool wr_type_is_composite(const wr_module *module, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(module, type);
  return opcode == SpvOpTypeVector || opcode == SpvOpTypeMatrix || opcode == SpvOpTypeArray ||
         opcode == SpvOpTypeRuntimeArray || opcode == SpvOpTypeStruct;
}

uint32_t wr_type_component_count(const wr_module *module, uint32_t type) {
  return wr_type_is_scalar(module, type) ? 1 : operand_of(module, type, SpvOpTypeVector, 1);
}

uint32_t wr_type_element_count(const wr_module *module, uint32_t type) {
  const wr_instruction *definition = wr_module_definition(module, type);
  uint64_t length = 0;
  switch (definition ? definition->opcode : SpvOpNop) {
  case SpvOpTypeVector:
  case SpvOpTypeMatrix: return wr_instruction_operand(definition, 1);
  case SpvOpTypeStruct: return definition->operand_count;
  case SpvOpTypeArray:
    wr_constant_bits(module, wr_instruction_operand(definition, 1), &length);
    return (uint32_t)WR_MIN(length, UINT32_MAX);
  default: return 0;
  }
}

uint32_t wr_type_element(const wr_module *module, uint32_t type, uint32_t index) {
  if (!wr_type_is_composite(module, type)) return 0;
  const wr_instruction *definition = wr_module_definition(module, type);
  return wr_instruction_operand(definition, definition->opcode == SpvOpTypeStruct ? index : 0);
}

uint32_t wr_type_pointee(const wr_module *module, uint32_t pointer_type) {
  return operand_of(module, pointer_type, SpvOpTypePointer, 1);
}

uint32_t wr_type_storage_class(const wr_module *module, uint32_t pointer_type) {
  if (wr_module_opcode_of(module, pointer_type) != SpvOpTypePointer) return SpvStorageClassMax;
  return operand_of(module, pointer_type, SpvOpTypePointer, 0);
}

bool wr_constant_bits(const wr_module *module, uint32_t constant, uint64_t *bits) {
  const wr_instruction *definition = wr_module_definition(module, constant);
  if (!definition || !wr_type_is_scalar(module, definition->type)) return false;
  uint32_t width = wr_type_width(module, definition->type);
  switch (definition->opcode) {
  case SpvOpConstantNull:
  case SpvOpConstantFalse: *bits = 0; return true;
  case SpvOpConstantTrue: *bits = 1; return true;
  case SpvOpConstant:
    *bits = wr_instruction_operand(definition, 0) | (uint64_t)wr_instruction_operand(definition, 1)
                                                        << 32;
    if (width < 64) *bits &= (UINT64_C(1) << width) - 1;
    return true;
  default: return false;
  }
}
