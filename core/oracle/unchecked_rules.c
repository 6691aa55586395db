#include "core/oracle/unchecked_rules.h"

#include "core/base/text.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

static bool is_of_kind(const wr_operand *operand, const char *kind) {
  return operand->kind && !strcmp(operand->kind->name, kind);
}

static bool lacks_level_of_detail(const wr_instruction *instruction) {
  if (wr_opcode_class_of(instruction->opcode) != WR_CLASS_IMAGE ||
      !wr_string_ends_with(wr_opcode_name(instruction->opcode), "ExplicitLod"))
    return false;
  WR_FOREACH_OPERAND(operand, instruction->module, instruction) {
    if (is_of_kind(operand, "ImageOperands"))
      return !(*operand->words & (SpvImageOperandsLodMask | SpvImageOperandsGradMask));
  }
  return true;
}

static bool has_reserved_semantics(const wr_instruction *instruction) {
  enum { RESERVED_BITS = 0x21 };
  wr_opcode_class kind = wr_opcode_class_of(instruction->opcode);
  if (kind != WR_CLASS_ATOMIC && kind != WR_CLASS_BARRIER) return false;
  WR_FOREACH_ID_OPERAND(operand, instruction->module, instruction) {
    uint64_t bits = 0;
    if (is_of_kind(operand, "IdMemorySemantics") &&
        wr_constant_bits(instruction->module, *operand->words, &bits) && bits & RESERVED_BITS)
      return true;
  }
  return false;
}

static bool follows_its_group(const wr_instruction *instruction) {
  uint32_t target = wr_instruction_operand(instruction, 0);
  if (instruction->opcode != SpvOpDecorate ||
      wr_module_opcode_of(instruction->module, target) != SpvOpDecorationGroup)
    return false;
  while (instruction && instruction->result != target) instruction = instruction->previous;
  return instruction;
}

static bool makes_members_precise(const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpGroupMemberDecorate) return false;
  WR_FOREACH_INSTRUCTION(each, instruction->module) {
    if (each->opcode == SpvOpDecorate &&
        wr_instruction_operand(each, 0) == wr_instruction_operand(instruction, 0) &&
        wr_instruction_operand(each, 1) == SpvDecorationNoContraction)
      return true;
  }
  return false;
}

static bool imports_without_extension(const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpExtInstImport) return false;
  const char *name = wr_instruction_string(instruction, 0);
  if (!wr_string_starts_with(name, "SPV_")) return false;
  WR_FOREACH_INSTRUCTION(each, instruction->module) {
    if (each->opcode == SpvOpExtension && !strcmp(wr_instruction_string(each, 0), name))
      return false;
  }
  return true;
}

// '=' is the result's type, '3' and '4' a constant of that many integers, 'i' one integer, and 'v'
// three floats.
static bool has_shape(const wr_instruction *instruction, uint32_t value, char shape) {
  const wr_module *module = instruction->module;
  uint32_t type = wr_type_of(module, value), count = wr_type_component_count(module, type);
  if (shape == '=') return type == instruction->type;
  if (shape == 'v') return wr_type_is_float(module, type) && count == 3;
  if (!wr_type_is_integer(module, type)) return false;
  return shape == 'i' ? count == 1
                      : count == (uint32_t)(shape - '0') &&
                            wr_opcode_is_constant(wr_module_opcode_of(module, value));
}

static const char *shapes_of_amd_operands(const char *name) {
  static const struct {
    const char *ending, *shapes;
  } rows[] = {{"3AMD", "==="},          {"SwizzleInvocationsAMD", "=4"},
              {"MaskedAMD", "=3"},      {"WriteInvocationAMD", "==i"},
              {"MbcntAMD", "i"},        {"CubeFaceIndexAMD", "v"},
              {"CubeFaceCoordAMD", "v"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    if (wr_string_ends_with(name, rows[i].ending)) return rows[i].shapes;
  }
  return "";
}

static bool has_ill_typed_amd_operand(const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpExtInst) return false;
  const wr_opcode_info *info = wr_instruction_extended_info(instruction->module, instruction, NULL);
  const char *shapes = info ? shapes_of_amd_operands(info->name) : "";
  for (size_t i = 0; shapes[i]; i++) {
    if (!has_shape(instruction, wr_instruction_operand(instruction, 2 + i), shapes[i])) return true;
  }
  return false;
}

static uint32_t without_arrays(const wr_module *module, uint32_t type) {
  while (wr_module_opcode_of(module, type) == SpvOpTypeArray ||
         wr_module_opcode_of(module, type) == SpvOpTypeRuntimeArray)
    type = wr_type_element(module, type, 0);
  return type;
}

static bool is_buffer_block(const wr_module *module, uint32_t type) {
  type = without_arrays(module, type);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) break;
    uint32_t target = wr_instruction_operand(each, 0);
    if (each->opcode == SpvOpDecorate &&
        wr_instruction_operand(each, 1) == SpvDecorationBufferBlock &&
        (target == type || wr_module_opcode_of(module, target) == SpvOpDecorationGroup))
      return true;
  }
  return false;
}

// Every client API makes it read-only, but the validator knows that only of Vulkan.
static bool stores_to_uniform(const wr_instruction *instruction) {
  const wr_module *module = instruction->module;
  uint32_t pointer = wr_instruction_operand(instruction, 0);
  if (instruction->opcode != SpvOpStore ||
      wr_type_storage_class(module, wr_type_of(module, pointer)) != SpvStorageClassUniform)
    return false;
  const wr_instruction *base = wr_module_definition(module, pointer);
  while (base && (base->opcode == SpvOpAccessChain || base->opcode == SpvOpInBoundsAccessChain))
    base = wr_module_definition(module, wr_instruction_operand(base, 0));
  return base && base->opcode == SpvOpVariable &&
         !is_buffer_block(module, wr_type_pointee(module, base->type));
}

static bool is_block_without_offsets(const wr_instruction *instruction) {
  const wr_module *module = instruction->module;
  if (instruction->opcode != SpvOpVariable ||
      wr_instruction_operand(instruction, 0) != SpvStorageClassUniform)
    return false;
  uint32_t type = without_arrays(module, wr_type_pointee(module, instruction->type));
  if (wr_module_opcode_of(module, type) != SpvOpTypeStruct || !wr_type_element_count(module, type))
    return false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpGroupMemberDecorate ||
        (each->opcode == SpvOpMemberDecorate && wr_instruction_operand(each, 0) == type &&
         wr_instruction_operand(each, 2) == SpvDecorationOffset))
      return false;
  }
  return true;
}

static const struct {
  bool (*is_broken_by)(const wr_instruction *instruction);
  const char *breach;
} RULES[] = {
    {lacks_level_of_detail, "an explicit-lod instruction has neither Lod nor Grad"},
    {has_reserved_semantics, "memory semantics have a bit that means nothing"},
    {stores_to_uniform, "a store goes to uniform memory that is no BufferBlock"},
    {is_block_without_offsets, "a struct in uniform memory has no offsets"},
    {follows_its_group, "a decoration of a group comes after the group"},
    {makes_members_precise, "a group puts NoContraction on a member"},
    {imports_without_extension, "an extension's instructions are imported without the extension"},
    {has_ill_typed_amd_operand, "an AMD instruction has an operand of the wrong type"},
};

const char *wr_unchecked_rule_broken(wr_words words) {
  WR_SCOPED_ARENA(arena);
  const wr_module *module = wr_module_parse(&arena, words, NULL);
  if (!module) return NULL;
  WR_FOREACH_INSTRUCTION(instruction, module) {
    for (size_t i = 0; i < WR_COUNT_OF(RULES); i++) {
      if (RULES[i].is_broken_by(instruction)) return RULES[i].breach;
    }
  }
  return NULL;
}
