#include "core/judge/rules/unchecked_rules.h"

#include "core/base/text.h"
#include "core/spirv/decorations.h"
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

static bool makes_members_precise(const wr_instruction *instruction,
                                  const wr_decorations *decorations) {
  return instruction->opcode == SpvOpGroupMemberDecorate &&
         wr_decorations_has(decorations, wr_instruction_operand(instruction, 0), WR_NO_MEMBER,
                            SpvDecorationNoContraction);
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

// The rule is for every OpBitcast, but compilers emit such copies in functions, and tools take
// them.
static bool casts_constant_to_its_type(const wr_instruction *instruction) {
  return instruction->opcode == SpvOpSpecConstantOp &&
         wr_instruction_operand(instruction, 0) == SpvOpBitcast &&
         wr_type_of(instruction->module, wr_instruction_operand(instruction, 1)) ==
             instruction->type;
}

static uint32_t without_arrays(const wr_module *module, uint32_t type) {
  while (wr_module_opcode_of(module, type) == SpvOpTypeArray ||
         wr_module_opcode_of(module, type) == SpvOpTypeRuntimeArray)
    type = wr_type_element(module, type, 0);
  return type;
}

static uint32_t block_of(const wr_instruction *variable) {
  return without_arrays(variable->module, wr_type_pointee(variable->module, variable->type));
}

// Every client API makes it read-only, but the validator knows that only of Vulkan.
static bool stores_to_uniform(const wr_instruction *instruction,
                              const wr_decorations *decorations) {
  const wr_module *module = instruction->module;
  uint32_t pointer = wr_instruction_operand(instruction, 0);
  if (instruction->opcode != SpvOpStore ||
      wr_type_storage_class(module, wr_type_of(module, pointer)) != SpvStorageClassUniform)
    return false;
  const wr_instruction *base = wr_module_definition(module, pointer);
  while (base && (base->opcode == SpvOpAccessChain || base->opcode == SpvOpInBoundsAccessChain))
    base = wr_module_definition(module, wr_instruction_operand(base, 0));
  return base && base->opcode == SpvOpVariable &&
         !wr_decorations_has(decorations, block_of(base), WR_NO_MEMBER, SpvDecorationBufferBlock);
}

static bool lacks_offsets(const wr_instruction *instruction, const wr_decorations *decorations) {
  if (instruction->opcode != SpvOpVariable ||
      wr_instruction_operand(instruction, 0) != SpvStorageClassUniform)
    return false;
  const wr_instruction *block = wr_module_definition(instruction->module, block_of(instruction));
  uint32_t whole = wr_type_pointee(instruction->module, instruction->type);
  // Only an array of blocks needs no stride.
  if (block && block->opcode != SpvOpTypeStruct && block->result != whole)
    return !wr_decorations_has(decorations, whole, WR_NO_MEMBER, SpvDecorationArrayStride);
  for (uint32_t i = 0; block && block->opcode == SpvOpTypeStruct && i < block->operand_count; i++) {
    if (!wr_decorations_has(decorations, block->result, i, SpvDecorationOffset)) return true;
  }
  return false;
}

static const char *breach_by(const wr_instruction *each, const wr_decorations *decorations) {
  if (lacks_level_of_detail(each)) return "an explicit-lod instruction has neither Lod nor Grad";
  if (has_reserved_semantics(each)) return "memory semantics have a bit that means nothing";
  if (stores_to_uniform(each, decorations))
    return "a store goes to uniform memory that is no BufferBlock";
  if (lacks_offsets(each, decorations)) return "a composite in uniform memory has no offsets";
  if (follows_its_group(each)) return "a decoration of a group comes after the group";
  if (makes_members_precise(each, decorations)) return "a group puts NoContraction on a member";
  if (imports_without_extension(each))
    return "an extension's instructions are imported without the extension";
  if (casts_constant_to_its_type(each)) return "a constant is cast to the type that it has";
  if (has_ill_typed_amd_operand(each)) return "an AMD instruction has an operand of the wrong type";
  return NULL;
}

const char *wr_unchecked_rule_broken(const wr_module *module) {
  WR_SCOPED_ARENA(arena);
  wr_decorations decorations = wr_decorations_collect(&arena, module);
  WR_FOREACH_INSTRUCTION(instruction, module) {
    const char *breach = breach_by(instruction, &decorations);
    if (breach) return breach;
  }
  return NULL;
}
