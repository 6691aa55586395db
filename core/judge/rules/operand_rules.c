// Tests of the rules about operands and decorations.
#include "core/base/text.h"
#include "core/judge/rules/breaches.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

static bool is_of_kind(const wr_operand *operand, const char *kind) {
  return operand->kind && !strcmp(operand->kind->name, kind);
}

bool wr_lacks_level_of_detail(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (wr_opcode_class_of(instruction->opcode) != WR_CLASS_IMAGE ||
      !wr_string_ends_with(wr_opcode_name(instruction->opcode), "ExplicitLod"))
    return false;
  WR_FOREACH_OPERAND(operand, walk->module, instruction) {
    if (is_of_kind(operand, "ImageOperands"))
      return !(*operand->words & (SpvImageOperandsLodMask | SpvImageOperandsGradMask));
  }
  return true;
}

bool wr_has_reserved_semantics(const wr_rule_walk *walk, const wr_instruction *instruction) {
  enum { RESERVED_BITS = 0x21 };
  wr_opcode_class kind = wr_opcode_class_of(instruction->opcode);
  if (kind != WR_CLASS_ATOMIC && kind != WR_CLASS_BARRIER) return false;
  WR_FOREACH_ID_OPERAND(operand, walk->module, instruction) {
    uint64_t bits = 0;
    if (is_of_kind(operand, "IdMemorySemantics") &&
        wr_constant_bits(walk->module, *operand->words, &bits) && bits & RESERVED_BITS)
      return true;
  }
  return false;
}

bool wr_follows_its_group(const wr_rule_walk *walk, const wr_instruction *instruction) {
  uint32_t target = wr_instruction_operand(instruction, 0);
  if (instruction->opcode != SpvOpDecorate ||
      wr_module_opcode_of(walk->module, target) != SpvOpDecorationGroup)
    return false;
  while (instruction && instruction->result != target) instruction = instruction->previous;
  return instruction;
}

bool wr_makes_members_precise(const wr_rule_walk *walk, const wr_instruction *instruction) {
  return instruction->opcode == SpvOpGroupMemberDecorate &&
         wr_decorations_has(&walk->decorations, wr_instruction_operand(instruction, 0),
                            WR_NO_MEMBER, SpvDecorationNoContraction);
}

// The validator asks this of OpMemberDecorate alone.
bool wr_decorates_missing_member(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpMemberDecorateString) return false;
  const wr_instruction *type =
      wr_module_definition(walk->module, wr_instruction_operand(instruction, 0));
  return type && type->opcode == SpvOpTypeStruct &&
         wr_instruction_operand(instruction, 1) >= type->operand_count;
}

bool wr_lacks_extension(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpExtInst) return false;
  const char *name = wr_instruction_string(
      wr_module_definition(walk->module, wr_instruction_operand(instruction, 0)), 0);
  if (!wr_string_starts_with(name, "SPV_")) return false;
  WR_FOREACH_INSTRUCTION(each, walk->module) {
    if (each->opcode == SpvOpMemoryModel) break;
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

bool wr_has_ill_typed_amd_operand(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpExtInst) return false;
  const wr_opcode_info *info = wr_instruction_extended_info(walk->module, instruction, NULL);
  const char *shapes = info ? shapes_of_amd_operands(info->name) : "";
  for (size_t i = 0; shapes[i]; i++) {
    if (!has_shape(instruction, wr_instruction_operand(instruction, 2 + i), shapes[i])) return true;
  }
  return false;
}

// The rule is for every OpBitcast, but compilers emit such copies in functions, and tools take
// them.
bool wr_casts_constant_to_its_type(const wr_rule_walk *walk, const wr_instruction *instruction) {
  return instruction->opcode == SpvOpSpecConstantOp &&
         wr_instruction_operand(instruction, 0) == SpvOpBitcast &&
         wr_type_of(walk->module, wr_instruction_operand(instruction, 1)) == instruction->type;
}

bool wr_lacks_parameters(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpFunction) return false;
  const wr_instruction *type =
      wr_module_definition(walk->module, wr_instruction_operand(instruction, 1));
  size_t count = 0;
  for (const wr_instruction *each = instruction->next;
       each && each->opcode != SpvOpLabel && each->opcode != SpvOpFunctionEnd; each = each->next)
    count += each->opcode == SpvOpFunctionParameter;
  return type && type->opcode == SpvOpTypeFunction && count + 1 < type->operand_count;
}

// The validator asks for a derivative group only where one of its two extensions is named.
bool wr_derives_without_neighbors(const wr_rule_walk *walk, const wr_instruction *instruction) {
  wr_opcode_class kind = wr_opcode_class_of(instruction->opcode);
  if (kind != WR_CLASS_DERIVATIVE &&
      (kind != WR_CLASS_IMAGE ||
       !wr_string_ends_with(wr_opcode_name(instruction->opcode), "ImplicitLod")))
    return false;
  bool has_compute = false;
  for (const wr_instruction *each = walk->module->first;
       each->opcode != SpvOpFunction && each->next; each = each->next) {
    uint32_t model = wr_instruction_operand(each, 0), mode = wr_instruction_operand(each, 1);
    bool is_entry = each->opcode == SpvOpEntryPoint;
    if ((is_entry && model == SpvExecutionModelFragment) ||
        (each->opcode == SpvOpExecutionMode && (mode == SpvExecutionModeDerivativeGroupQuadsNV ||
                                                mode == SpvExecutionModeDerivativeGroupLinearNV)))
      return false;
    has_compute |= is_entry && model == SpvExecutionModelGLCompute;
  }
  return has_compute;
}
