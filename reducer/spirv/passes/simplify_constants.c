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

static void replace_with_ones(wr_editor *editor, wr_instruction *vector, uint32_t count) {
  wr_module *module = editor->module;
  if (!wr_editor_take(editor, vector, 0)) return;
  uint32_t scalar = wr_type_scalar(module, vector->type);
  bool is_bool = wr_type_is_bool(module, scalar);
  // The builder would put a new constant last, after its user.
  wr_instruction *one = wr_instruction_create(
      module, is_bool ? SpvOpConstantTrue : SpvOpConstant, scalar, wr_module_fresh_id(module),
      is_bool ? WR_NO_WORDS
              : wr_builder_literal(&editor->builder, scalar, wr_small_number(module, scalar, 1)));
  wr_module_insert(module, vector, one);
  wr_words components = {0};
  while (components.count < count) WR_PUSH(editor->arena, &components, one->result);
  wr_instruction_rewrite(module, vector, SpvOpConstantComposite, components);
}

static void simplify_composite(wr_editor *editor, wr_instruction *constant) {
  wr_module *module = editor->module;
  uint32_t count = wr_type_component_count(module, constant->type);
  if (!editor->variant && constant->operand_count && wr_editor_take(editor, constant, 0)) {
    wr_instruction_rewrite(module, constant, SpvOpConstantNull, WR_NO_WORDS);
  } else if (constant->opcode == SpvOpSpecConstantComposite) {
    if (editor->variant == 1 && wr_editor_take(editor, constant, 0))
      constant->opcode = SpvOpConstantComposite;
  } else if (constant->opcode == SpvOpSpecConstantOp && count && editor->variant == 1) {
    replace_with_ones(editor, constant, count);
  }
}

void wr_pass_simplify_constants(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (!wr_opcode_is_constant(each->opcode)) continue;
    if (wr_type_is_scalar(editor->module, each->type))
      simplify_scalar(editor, each);
    else
      simplify_composite(editor, each);
  }
}
