// Integer arithmetic that promises not to wrap. Each value depends on just two Booleans, so all
// that it can be is known here, and a promise is made only where it holds.
#include "mutators/spirv/generator/values.h"

enum { COIN_COUNT = 2, OUTCOME_COUNT = 1 << COIN_COUNT };

// The numbers are in the high bits, so that they wrap where 64-bit ones do.
typedef struct {
  uint32_t id;
  uint64_t outcomes[OUTCOME_COUNT];
} term;

typedef struct {
  uint32_t type, spare_bits;
  bool is_small;
  uint32_t coins[COIN_COUNT]; // 0 until they are used.
} formula;

typedef struct {
  bool as_signed, as_unsigned;
} wrapping;

static term constant_term(wr_gen *gen, const formula *self, uint64_t bits) {
  term result = {wr_builder_constant(&gen->builder, self->type, bits)};
  for (size_t i = 0; i < OUTCOME_COUNT; i++) result.outcomes[i] = bits << self->spare_bits;
  return result;
}

static term any_constant(wr_gen *gen, const formula *self) {
  wr_gen_mode outer = gen->mode;
  gen->mode.edges = self->is_small;
  uint64_t bits = wr_gen_integer_bits(gen, 64 - self->spare_bits);
  gen->mode = outer;
  return constant_term(gen, self, bits);
}

// Small numbers leave room for large factors and terms.
static term alternative(wr_gen *gen, const formula *self) {
  return self->is_small ? constant_term(gen, self, wr_gen_below(gen, 2) + wr_gen_chance(gen, 20))
                        : any_constant(gen, self);
}

// One of two constants. Mostly `x & x` hides the choice, or the optimiser would fold into its arms.
static term variable_term(wr_gen *gen, formula *self) {
  uint32_t coin = wr_gen_below(gen, COIN_COUNT);
  if (!self->coins[coin]) {
    uint32_t word = wr_gen_value(gen, gen->uint_type);
    word = WR_EMIT(gen, BitwiseAnd, gen->uint_type, word, wr_gen_u32(gen, 1 << coin));
    self->coins[coin] = WR_EMIT(gen, INotEqual, gen->bool_type, word, wr_gen_u32(gen, 0));
  }
  uint32_t condition = self->coins[coin],
           shape = wr_gen_shaped_like(gen, gen->bool_type, self->type);
  wr_words lanes = {0};
  while (lanes.count < wr_type_component_count(gen->module, shape))
    WR_PUSH(gen->arena, &lanes, condition);
  if (lanes.count > 1) condition = wr_gen_emit(gen, SpvOpCompositeConstruct, shape, lanes);
  term heads = alternative(gen, self), result = alternative(gen, self);
  result.id = WR_EMIT(gen, Select, self->type, condition, heads.id, result.id);
  if (wr_gen_chance(gen, 75))
    result.id = WR_EMIT(gen, BitwiseAnd, self->type, result.id, result.id);
  for (size_t i = 0; i < OUTCOME_COUNT; i++) {
    if (i >> coin & 1) result.outcomes[i] = heads.outcomes[i];
  }
  return result;
}

static uint64_t evaluate(const formula *self, uint32_t opcode, uint64_t left, uint64_t right,
                         wrapping *wraps) {
  uint64_t result, low = right >> self->spare_bits;
  int64_t unused, signed_left = (int64_t)left, signed_right = (int64_t)right;
  if (opcode == SpvOpIAdd) {
    wraps->as_signed |= __builtin_add_overflow(signed_left, signed_right, &unused);
    wraps->as_unsigned |= __builtin_add_overflow(left, right, &result);
  } else if (opcode == SpvOpIMul) {
    wraps->as_signed |=
        __builtin_mul_overflow(signed_left, signed_right >> self->spare_bits, &unused);
    wraps->as_unsigned |= __builtin_mul_overflow(left, low, &result);
  } else if (opcode == SpvOpShiftLeftLogical) {
    result = left << low;
    wraps->as_signed |= (int64_t)result >> low != signed_left;
    wraps->as_unsigned |= result >> low != left;
  } else {
    wraps->as_signed |= __builtin_sub_overflow(signed_left, signed_right, &unused);
    wraps->as_unsigned |= __builtin_sub_overflow(left, right, &result);
  }
  return result;
}

static void promise(wr_gen *gen, uint32_t value, uint32_t decoration) {
  if (wr_gen_chance(gen, 30)) return;
  if (!wr_gen_version_from(gen, 4))
    wr_builder_extension(&gen->builder, "SPV_KHR_no_integer_wrap_decoration");
  wr_gen_decorate(gen, value, decoration);
}

// A negation is a subtraction from a `left` of 0.
static term apply(wr_gen *gen, const formula *self, uint32_t opcode, term left, term right) {
  bool negates = opcode == SpvOpSNegate;
  term result = {wr_gen_emit(gen, opcode, self->type,
                             negates ? WR_WORDS(right.id) : WR_WORDS(left.id, right.id))};
  wrapping wraps = {.as_unsigned = negates};
  for (size_t i = 0; i < OUTCOME_COUNT; i++)
    result.outcomes[i] = evaluate(self, opcode, left.outcomes[i], right.outcomes[i], &wraps);
  if (!wraps.as_signed) promise(gen, result.id, SpvDecorationNoSignedWrap);
  if (!wraps.as_unsigned) promise(gen, result.id, SpvDecorationNoUnsignedWrap);
  return result;
}

static term any_term(wr_gen *gen, formula *self, int depth) {
  if (!depth) return variable_term(gen, self);
  uint32_t opcode = WR_PICK_WORD(gen, SpvOpIAdd, SpvOpIAdd, SpvOpISub, SpvOpISub, SpvOpIMul,
                                 SpvOpIMul, SpvOpSNegate, SpvOpShiftLeftLogical);
  term first = any_term(gen, self, depth - 1);
  if (opcode == SpvOpSNegate) return apply(gen, self, opcode, (term){0}, first);
  if (opcode == SpvOpShiftLeftLogical)
    return apply(gen, self, opcode, first,
                 constant_term(gen, self, wr_gen_below(gen, 64 - self->spare_bits)));
  term second =
      wr_gen_chance(gen, 25) ? any_term(gen, self, WR_MIN(depth - 1, 1)) : any_constant(gen, self);
  return wr_gen_chance(gen, 65) ? apply(gen, self, opcode, first, second)
                                : apply(gen, self, opcode, second, first);
}

bool wr_gen_unwrapped_arithmetic(wr_gen *gen) {
  uint32_t scalar = WR_PICK_ITEM(gen, gen->integer_types);
  formula self = {wr_gen_shaped_like(gen, scalar, wr_gen_numeric_type(gen)),
                  64 - wr_type_width(gen->module, scalar), wr_gen_chance(gen, 35)};
  wr_gen_offer(gen, any_term(gen, &self, wr_gen_between(gen, 1, 3)).id);
  return true;
}
