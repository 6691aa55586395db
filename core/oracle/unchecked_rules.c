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

static const struct {
  bool (*is_broken_by)(const wr_instruction *instruction);
  const char *breach;
} RULES[] = {
    {lacks_level_of_detail, "an explicit-lod instruction has neither Lod nor Grad"},
    {has_reserved_semantics, "memory semantics have a bit that means nothing"},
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
