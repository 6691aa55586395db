// Mutations of constants. Each changes one use, because others may be lengths or member indices.
#include "mutators/spirv/mutations/mutator.h"

bool wr_use_constant(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_data, &slot)) return false;
  // A constant that is stored straight away leaves nothing to fold.
  if (site->instruction->opcode == SpvOpStore && wr_random_percent(mutator->random, 80))
    return false;
  *slot.word = wr_mutator_constant(mutator, slot.type);
  return *slot.word != slot.value;
}

static uint64_t nudge(wr_mutator *mutator, uint32_t type, uint64_t bits) {
  uint32_t width = wr_type_width(mutator->module, type);
  uint64_t sign = UINT64_C(1) << (width - 1);
  if (wr_type_is_float(mutator->module, type)) {
    uint64_t doubling = UINT64_C(1) << (width == 16 ? 10 : width == 32 ? 23 : 52);
    if (!(bits & ~sign)) return bits ^ sign;
    const uint64_t floats[] = {bits ^ sign, bits + doubling, bits - doubling, bits ^ doubling >> 1};
    return WR_RANDOM_PICK(mutator->random, floats);
  }
  const uint64_t integers[] = {bits + 1, bits - 1, bits + 2, bits * 2 + 1, ~bits, bits ^ sign};
  return WR_RANDOM_PICK(mutator->random, integers);
}

bool wr_nudge_constant(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  uint64_t bits;
  if (!wr_mutator_take_slot(mutator, site, wr_is_number, &slot) ||
      !wr_constant_bits(mutator->module, slot.value, &bits))
    return false;
  *slot.word = wr_builder_constant(&mutator->builder, slot.type, nudge(mutator, slot.type, bits));
  return true;
}

// A composite constant with OpConstantNull or OpUndef inside, which front ends never write.
bool wr_hollow_constant(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_data, &slot) ||
      !wr_type_is_composite(module, slot.type))
    return false;
  uint32_t count = wr_type_element_count(module, slot.type);
  uint32_t hole = wr_random_below(mutator->random, count);
  uint32_t filler = wr_random_percent(mutator->random, 30) ? SpvOpUndef : SpvOpConstantNull;
  wr_words parts = {0};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t type = wr_type_element(module, slot.type, i);
    WR_PUSH(mutator->arena, &parts,
            i == hole ? wr_builder_declare(&mutator->builder, filler, type, WR_NO_WORDS)
                      : wr_mutator_constant(mutator, type));
  }
  *slot.word = wr_builder_declare(&mutator->builder, SpvOpConstantComposite, slot.type, parts);
  return *slot.word != slot.value;
}

// A second id for the same value.
bool wr_twin_constant(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_data, &slot)) return false;
  const wr_instruction *constant = wr_module_definition(mutator->module, slot.value);
  if (constant->opcode != SpvOpConstant && constant->opcode != SpvOpConstantComposite) return false;
  if (wr_decorations_has(&mutator->decorations, slot.value, WR_NO_MEMBER, SpvDecorationBuiltIn))
    return false;
  uint64_t bits;
  bool is_zero = wr_constant_bits(mutator->module, slot.value, &bits) && !bits;
  *slot.word =
      wr_builder_add_global(&mutator->builder, is_zero ? SpvOpConstantNull : constant->opcode,
                            slot.type, is_zero ? WR_NO_WORDS : wr_instruction_operands(constant));
  return true;
}

// The same value from an OpSpecConstant, or from an OpSpecConstantOp on two.
bool wr_specialize_constant(wr_mutator *mutator, const wr_site *site) {
  wr_builder *builder = &mutator->builder;
  wr_slot slot;
  uint64_t bits;
  if (!wr_mutator_take_slot(mutator, site, wr_is_number, &slot) ||
      !wr_constant_bits(mutator->module, slot.value, &bits))
    return false;
  if (!wr_type_is_integer(mutator->module, slot.type) || wr_random_percent(mutator->random, 30)) {
    *slot.word = wr_builder_add_global(builder, SpvOpSpecConstant, slot.type,
                                       wr_builder_literal(builder, slot.type, bits));
    return true;
  }
  uint64_t right = (uint64_t)(int64_t)wr_random_between(mutator->random, -9, 9);
  const uint64_t forms[][2] = {
      {SpvOpIAdd, bits - right}, {SpvOpISub, bits + right}, {SpvOpBitwiseXor, bits ^ right}};
  const uint64_t *form = WR_RANDOM_PICK(mutator->random, forms);
  uint32_t left = wr_builder_constant(builder, slot.type, form[1]);
  *slot.word = wr_builder_add_global(
      builder, SpvOpSpecConstantOp, slot.type,
      WR_WORDS((uint32_t)form[0], left, wr_builder_constant(builder, slot.type, right)));
  return true;
}
