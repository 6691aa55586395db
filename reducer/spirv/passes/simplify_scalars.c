// Makes a scalar type 32 bits wide (variant 0), unsigned (1), or an unsigned integer (2).
#include "reducer/spirv/composites.h"
#include "reducer/spirv/passes.h"
#include "reducer/spirv/plainness.h"

static uint64_t convert(const wr_module *module, uint64_t bits, uint32_t from, uint32_t to) {
  uint32_t width = wr_type_width(module, from);
  for (unsigned number = 0; number < WR_SMALL_NUMBER_LIMIT; number++) {
    if (bits == wr_small_number(module, from, number)) return wr_small_number(module, to, number);
  }
  if (wr_type_is_float(module, from)) return wr_small_number(module, to, 2);
  // The top bit moves with the width, so that the most negative value stays that.
  if (width && width <= 64 && bits == UINT64_C(1) << (width - 1))
    return UINT64_C(1) << ((wr_type_width(module, to) - 1) & 63);
  return width && width < 32 && bits >> (width - 1) ? bits | UINT64_MAX << width : bits;
}

static uint32_t plainer_type(wr_editor *editor, uint32_t type) {
  const wr_module *module = editor->module;
  if (editor->variant == 0 && wr_type_is_float(module, type))
    return wr_builder_type_float(&editor->builder, 32);
  return wr_builder_type_integer(&editor->builder,
                                 editor->variant == 1 ? wr_type_width(module, type) : 32,
                                 editor->variant == 0 && wr_type_is_signed(module, type));
}

static void simplify(wr_editor *editor, wr_instruction *type) {
  wr_module *module = editor->module;
  uint32_t old = type->result, plain = plainer_type(editor, old);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFAdd && editor->variant == 2 &&
        wr_type_scalar(module, each->type) == old)
      each->opcode = SpvOpIAdd;
    if (each->type != old || (each->opcode != SpvOpConstant && each->opcode != SpvOpSpecConstant))
      continue;
    uint64_t bits = wr_instruction_operand(each, 0) | (uint64_t)wr_instruction_operand(each, 1)
                                                          << 32;
    wr_constant_bits(module, each->result, &bits);
    wr_instruction_rewrite(
        module, each, each->opcode,
        wr_builder_literal(&editor->builder, plain, convert(module, bits, old, plain)));
  }
  wr_replace_type(editor, type, plain);
}

void wr_pass_simplify_scalars(wr_editor *editor) {
  const wr_module *module = editor->module;
  WR_FOREACH_INSTRUCTION(type, module) {
    if (type->opcode != SpvOpTypeInt && type->opcode != SpvOpTypeFloat) continue;
    bool is_wanted[] = {wr_type_width(module, type->result) != 32,
                        wr_type_is_signed(module, type->result), type->opcode == SpvOpTypeFloat};
    if (!is_wanted[editor->variant] || !wr_editor_take(editor, type, 0)) continue;
    simplify(editor, type);
    return;
  }
}
