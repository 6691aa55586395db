// Gives constants the variant as their value, or with WR_HALF_VALUE the top half of their digits.
// Null and specialisation constants become plain ones.
#include "reducer/spirv/passes.h"
#include "reducer/spirv/plainness.h"

static void simplify_scalar(wr_editor *editor, wr_instruction *constant) {
  wr_module *module = editor->module;
  uint32_t type = constant->type;
  uint64_t bits = 0;
  bool is_plain =
      constant->opcode != SpvOpConstantNull && wr_constant_bits(module, constant->result, &bits);
  bool halves = editor->variant == WR_HALF_VALUE;
  if (wr_type_is_bool(module, type)) {
    if (!is_plain && editor->variant < 2 && wr_editor_take(editor, constant, 0))
      wr_instruction_rewrite(module, constant,
                             editor->variant ? SpvOpConstantTrue : SpvOpConstantFalse, WR_NO_WORDS);
    return;
  }
  if (halves ? !wr_type_is_integer(module, type) || bits < 2 * WR_SMALL_NUMBER_LIMIT
             : is_plain && wr_instruction_magnitude(constant) <= editor->variant)
    return;
  if (!wr_editor_take(editor, constant, (uint32_t)bits)) return;
  bits = halves ? bits >> (64 - __builtin_clzll(bits)) / 2
                : wr_small_number(module, type, editor->variant);
  wr_instruction_rewrite(module, constant, SpvOpConstant,
                         wr_builder_literal(&editor->builder, type, bits));
}

void wr_pass_simplify_constants(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (!wr_opcode_is_constant(each->opcode)) continue;
    if (wr_type_is_scalar(editor->module, each->type))
      simplify_scalar(editor, each);
    else if (!editor->variant && each->operand_count && wr_editor_take(editor, each, 0))
      wr_instruction_rewrite(editor->module, each, SpvOpConstantNull, WR_NO_WORDS);
  }
}
