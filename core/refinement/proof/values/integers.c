// Integer and Boolean operations, a row for each. A test holds every row to core/numeric.
#include "core/refinement/proof/values/value.h"

typedef struct row row;
typedef struct {
  wr_computation *how;
  const row *row;
  const wr_symbolic *operands;
  size_t count;
  wr_term *a, *b; // The bits of the first two operands.
} call;

enum { SIGNED = 1, SWAPPED = 2, INVERTED = 4, SUBTRACTS = 8 };

struct row {
  wr_symbolic (*compute)(call);
  wr_term_kind kind;
  unsigned flags;
};

wr_symbolic wr_symbolic_derive(wr_term *bits, wr_term *is_undefined, const wr_symbolic *operands,
                               size_t count) {
  if (!is_undefined) is_undefined = wr_term_truth(bits->owner, false);
  for (size_t i = 0; i < count; i++)
    is_undefined = wr_term_or(is_undefined, wr_symbolic_is_undefined(operands[i]));
  return (wr_symbolic){bits, wr_term_spread(is_undefined, bits->width)};
}

wr_term *wr_symbolic_loses(wr_symbolic before, wr_symbolic after) {
  if (wr_term_is_zero(before.undefined))
    return wr_term_or(wr_term_differs(before.bits, after.bits), wr_symbolic_is_undefined(after));
  wr_term *wrong = wr_term_or(wr_term_xor(before.bits, after.bits), after.undefined);
  return wr_term_is_nonzero(wr_term_and_not(wrong, before.undefined));
}

static bool is_signed(call c) { return c.row->flags & SIGNED; }
static wr_symbolic strict(call c, wr_term *bits) {
  return wr_symbolic_derive(bits, NULL, c.operands, c.count);
}
static wr_term *is_unknown(call c, size_t first, size_t count) {
  return wr_symbolic_derive(wr_term_truth(c.a->owner, false), NULL, c.operands + first, count)
      .undefined;
}
static wr_term *sign_of(wr_term *a) { return wr_term_less(a, wr_term_like(a, 0)); }
static wr_term *lowest_like(wr_term *a) { return wr_term_like(a, UINT64_C(1) << (a->width - 1)); }
static wr_term *is_less(bool as_signed, wr_term *a, wr_term *b) {
  return as_signed ? wr_term_less(a, b) : wr_term_below(a, b);
}
static wr_term *shift_right(bool as_signed, wr_term *a, wr_term *count) {
  return wr_term_binary(as_signed ? WR_TERM_SHIFT_RIGHT_SIGNED : WR_TERM_SHIFT_RIGHT, a, count);
}
static wr_term *shift_left(wr_term *a, wr_term *count) {
  return wr_term_binary(WR_TERM_SHIFT_LEFT, a, count);
}

static wr_term *half_of(wr_term *a, uint32_t index) {
  return wr_term_resize(wr_term_extract(a, 32 * index, 32), 64, false);
}

static wr_term *high_product(bool as_signed, wr_term *a, wr_term *b) {
  uint32_t width = a->width;
  if (width <= 32)
    return wr_term_extract(wr_term_multiply(wr_term_resize(a, 2 * width, as_signed),
                                            wr_term_resize(b, 2 * width, as_signed)),
                           width, width);
  wr_term *low = wr_term_multiply(half_of(a, 0), half_of(b, 0));
  wr_term *first = wr_term_add(wr_term_multiply(half_of(a, 1), half_of(b, 0)), half_of(low, 1));
  wr_term *second = wr_term_add(wr_term_multiply(half_of(a, 0), half_of(b, 1)), half_of(first, 0));
  wr_term *high = wr_term_add(wr_term_multiply(half_of(a, 1), half_of(b, 1)),
                              wr_term_add(half_of(first, 1), half_of(second, 1)));
  if (!as_signed) return high;
  return wr_term_subtract(high, wr_term_add(wr_term_and(wr_term_spread(sign_of(a), 64), b),
                                            wr_term_and(wr_term_spread(sign_of(b), 64), a)));
}

static wr_term *wraps(call c, bool as_signed, wr_term *result) {
  wr_term *a = c.a, *b = c.b;
  if (c.count == 1) return as_signed ? wr_term_equal(a, lowest_like(a)) : NULL;
  if (c.row->kind == WR_TERM_SHIFT_LEFT)
    return wr_term_differs(shift_right(as_signed, result, b), a);
  if (c.row->kind == WR_TERM_MULTIPLY)
    return wr_term_differs(high_product(as_signed, a, b),
                           as_signed ? wr_term_spread(sign_of(result), a->width)
                                     : wr_term_like(a, 0));
  wr_term *turned =
      c.row->flags & SUBTRACTS ? is_less(as_signed, a, result) : is_less(as_signed, result, a);
  return as_signed ? wr_term_xor(turned, sign_of(b)) : turned;
}

static wr_symbolic check_wrapping(call c, wr_symbolic result) {
  for (int as_signed = 0; as_signed < 2; as_signed++) {
    if (!(c.how->mode & (as_signed ? WR_MODE_NO_SIGNED_WRAP : WR_MODE_NO_UNSIGNED_WRAP))) continue;
    wr_term *wrapped = wraps(c, as_signed, result.bits);
    if (!wrapped) continue;
    wr_term *is_open = wr_term_or(is_unknown(c, 0, c.count), wr_symbolic_is_undefined(result));
    c.how->fault = wr_term_or(c.how->fault, wr_term_and_not(wrapped, is_open));
  }
  return result;
}

static wr_symbolic arithmetic(call c) {
  wr_term *b = c.row->flags & SUBTRACTS ? wr_term_negate(c.b) : c.b;
  return check_wrapping(c, strict(c, wr_term_binary(c.row->kind, c.a, b)));
}
static wr_symbolic negation(call c) { return check_wrapping(c, strict(c, wr_term_negate(c.a))); }
static wr_symbolic magnitude(call c) {
  return check_wrapping(c, strict(c, wr_term_choose(sign_of(c.a), wr_term_negate(c.a), c.a)));
}
static wr_symbolic sign(call c) {
  wr_term *is_positive = wr_term_resize(wr_term_differs(c.a, wr_term_like(c.a, 0)), c.a->width, 0);
  return strict(c, wr_term_choose(sign_of(c.a), wr_term_like(c.a, UINT64_MAX), is_positive));
}
static wr_symbolic high_part(call c) { return strict(c, high_product(is_signed(c), c.a, c.b)); }
static wr_symbolic carry(call c) {
  wr_term *result = c.row->flags & SUBTRACTS ? wr_term_below(c.a, c.b)
                                             : wr_term_below(wr_term_add(c.a, c.b), c.a);
  return strict(c, wr_term_resize(result, c.a->width, false));
}

static wr_term *may_equal(wr_symbolic value, wr_term *bits) {
  return wr_term_equal(wr_term_and_not(value.bits, value.undefined),
                       wr_term_and_not(bits, value.undefined));
}

static wr_symbolic division(call c) {
  wr_term *fails = may_equal(c.operands[1], wr_term_like(c.b, 0));
  if (is_signed(c))
    fails = wr_term_or(fails, wr_term_and(may_equal(c.operands[0], lowest_like(c.a)),
                                          may_equal(c.operands[1], wr_term_like(c.b, UINT64_MAX))));
  c.how->fault = wr_term_or(c.how->fault, fails);
  return strict(c, wr_term_binary(c.row->kind, c.a, c.b));
}

static wr_symbolic modulo(call c) {
  wr_term *rest = division(c).bits;
  wr_term *has_wrong_sign = wr_term_and(wr_term_differs(rest, wr_term_like(rest, 0)),
                                        wr_term_xor(sign_of(rest), sign_of(c.b)));
  return strict(c, wr_term_choose(has_wrong_sign, wr_term_add(rest, c.b), rest));
}

static wr_symbolic comparison(call c) {
  wr_term *result = c.row->flags & SWAPPED ? wr_term_binary(c.row->kind, c.b, c.a)
                                           : wr_term_binary(c.row->kind, c.a, c.b);
  return strict(c, c.row->flags & INVERTED ? wr_term_not(result) : result);
}

static wr_term *least(call c, wr_term *a, wr_term *b) {
  return wr_term_choose(is_less(is_signed(c), b, a), b, a);
}
static wr_term *greatest(call c, wr_term *a, wr_term *b) {
  return wr_term_choose(is_less(is_signed(c), a, b), b, a);
}
static wr_symbolic minimum(call c) { return strict(c, least(c, c.a, c.b)); }
static wr_symbolic maximum(call c) { return strict(c, greatest(c, c.a, c.b)); }
static wr_symbolic clamp(call c) {
  wr_term *highest = c.operands[2].bits;
  return wr_symbolic_derive(least(c, greatest(c, c.a, c.b), highest),
                            is_less(is_signed(c), highest, c.b), c.operands, 3);
}

// A known 0 decides a bit of an `and`, and a known 1 a bit of an `or`.
static wr_symbolic logic(call c) {
  wr_term *first = c.operands[0].undefined, *second = c.operands[1].undefined;
  wr_term *bits = wr_term_binary(c.row->kind, c.a, c.b), *undefined = wr_term_or(first, second);
  if (c.row->kind != WR_TERM_XOR && !wr_term_is_zero(undefined)) {
    bool is_or = c.row->kind == WR_TERM_OR;
    undefined = wr_term_and(undefined, wr_term_or(is_or ? wr_term_not(c.a) : c.a, first));
    undefined = wr_term_and(undefined, wr_term_or(is_or ? wr_term_not(c.b) : c.b, second));
  }
  return (wr_symbolic){c.row->flags & INVERTED ? wr_term_not(bits) : bits, undefined};
}
static wr_symbolic complement(call c) {
  return (wr_symbolic){wr_term_not(c.a), c.operands[0].undefined};
}

static wr_symbolic unless(wr_term *is_undefined, wr_term *bits, wr_term *undefined) {
  return (wr_symbolic){bits,
                       wr_term_choose(is_undefined, wr_term_like(bits, UINT64_MAX), undefined)};
}
static wr_term *exceeds(wr_term *count, uint32_t limit) {
  return wr_term_below(wr_term_like(count, limit), count);
}

static wr_symbolic shift(call c) {
  wr_term *is_undefined = wr_term_or(is_unknown(c, 1, 1), exceeds(c.b, c.a->width - 1));
  c.b = wr_term_resize(c.b, c.a->width, false);
  wr_symbolic result = unless(is_undefined, wr_term_binary(c.row->kind, c.a, c.b),
                              wr_term_binary(c.row->kind, c.operands[0].undefined, c.b));
  return c.row->kind == WR_TERM_SHIFT_LEFT ? check_wrapping(c, result) : result;
}

static wr_term *move_field(call c, wr_term *base, wr_term *part, wr_term *offset, wr_term *count) {
  wr_term *field = wr_term_not(shift_left(wr_term_like(base, UINT64_MAX), count));
  if (c.count == 4)
    return wr_term_or(wr_term_and_not(base, shift_left(field, offset)),
                      shift_left(wr_term_and(part, field), offset));
  wr_term *low = wr_term_and(shift_right(false, base, offset), field);
  wr_term *spare = wr_term_subtract(wr_term_like(count, base->width), count);
  return is_signed(c) ? shift_right(true, shift_left(low, spare), spare) : low;
}

static wr_symbolic bit_field(call c) {
  uint32_t width = c.a->width;
  wr_term *offset = c.operands[c.count - 2].bits, *count = c.operands[c.count - 1].bits;
  wr_term *is_undefined = wr_term_or(is_unknown(c, c.count - 2, 2),
                                     wr_term_or(exceeds(offset, width), exceeds(count, width)));
  offset = wr_term_resize(offset, width, false);
  count = wr_term_resize(count, width, false);
  return unless(wr_term_or(is_undefined, exceeds(wr_term_add(offset, count), width)),
                move_field(c, c.a, c.b, offset, count),
                move_field(c, c.operands[0].undefined, c.operands[1].undefined, offset, count));
}

static wr_symbolic reversal(call c) {
  wr_symbolic result = wr_symbolic_extract(c.operands[0], 0, 1);
  for (uint32_t i = 1; i < c.a->width; i++)
    result = wr_symbolic_concatenate(result, wr_symbolic_extract(c.operands[0], i, 1));
  return result;
}

static wr_symbolic population(call c) {
  wr_term *sum = wr_term_constant(c.a->owner, 8, 0);
  for (uint32_t i = 0; i < c.a->width; i++)
    sum = wr_term_add(sum, wr_term_resize(wr_term_extract(c.a, i, 1), 8, false));
  return strict(c, wr_term_resize(sum, c.how->result_width, false));
}

// The highest bit that is set, or with SWAPPED the lowest.
static wr_symbolic search(call c) {
  wr_term *a = is_signed(c) ? wr_term_choose(sign_of(c.a), wr_term_not(c.a), c.a) : c.a;
  wr_term *found = wr_term_like(a, UINT64_MAX);
  for (uint32_t i = 0; i < a->width; i++) {
    uint32_t bit = c.row->flags & SWAPPED ? a->width - 1 - i : i;
    found = wr_term_choose(wr_term_extract(a, bit, 1), wr_term_like(a, bit), found);
  }
  return strict(c, found);
}

static wr_symbolic conversion(call c) {
  return (wr_symbolic){wr_term_resize(c.a, c.how->result_width, is_signed(c)),
                       wr_term_resize(c.operands[0].undefined, c.how->result_width, is_signed(c))};
}

static wr_symbolic selection(call c) {
  wr_symbolic chosen = wr_symbolic_choose(c.a, c.operands[1], c.operands[2]);
  return unless(c.operands[0].undefined, chosen.bits, chosen.undefined);
}

static const row ROWS[WR_OP_COUNT] = {
    [WR_OP_IAdd] = {arithmetic, WR_TERM_ADD},
    [WR_OP_ISub] = {arithmetic, WR_TERM_ADD, SUBTRACTS},
    [WR_OP_IMul] = {arithmetic, WR_TERM_MULTIPLY},
    [WR_OP_SNegate] = {negation},
    [WR_OP_SAbs] = {magnitude},
    [WR_OP_SSign] = {sign},
    [WR_OP_UMulHigh] = {high_part},
    [WR_OP_SMulHigh] = {high_part, .flags = SIGNED},
    [WR_OP_Carry] = {carry},
    [WR_OP_Borrow] = {carry, .flags = SUBTRACTS},
    [WR_OP_UDiv] = {division, WR_TERM_UNSIGNED_DIVIDE},
    [WR_OP_UMod] = {division, WR_TERM_UNSIGNED_REMAINDER},
    [WR_OP_SDiv] = {division, WR_TERM_SIGNED_DIVIDE, SIGNED},
    [WR_OP_SRem] = {division, WR_TERM_SIGNED_REMAINDER, SIGNED},
    [WR_OP_SMod] = {modulo, WR_TERM_SIGNED_REMAINDER, SIGNED},
    [WR_OP_IEqual] = {comparison, WR_TERM_EQUAL},
    [WR_OP_INotEqual] = {comparison, WR_TERM_EQUAL, INVERTED},
    [WR_OP_ULessThan] = {comparison, WR_TERM_UNSIGNED_LESS},
    [WR_OP_UGreaterThan] = {comparison, WR_TERM_UNSIGNED_LESS, SWAPPED},
    [WR_OP_UGreaterThanEqual] = {comparison, WR_TERM_UNSIGNED_LESS, INVERTED},
    [WR_OP_ULessThanEqual] = {comparison, WR_TERM_UNSIGNED_LESS, SWAPPED | INVERTED},
    [WR_OP_SLessThan] = {comparison, WR_TERM_SIGNED_LESS},
    [WR_OP_SGreaterThan] = {comparison, WR_TERM_SIGNED_LESS, SWAPPED},
    [WR_OP_SGreaterThanEqual] = {comparison, WR_TERM_SIGNED_LESS, INVERTED},
    [WR_OP_SLessThanEqual] = {comparison, WR_TERM_SIGNED_LESS, SWAPPED | INVERTED},
    [WR_OP_UMin] = {minimum},
    [WR_OP_SMin] = {minimum, .flags = SIGNED},
    [WR_OP_UMax] = {maximum},
    [WR_OP_SMax] = {maximum, .flags = SIGNED},
    [WR_OP_UClamp] = {clamp},
    [WR_OP_SClamp] = {clamp, .flags = SIGNED},
    [WR_OP_BitwiseAnd] = {logic, WR_TERM_AND},
    [WR_OP_BitwiseOr] = {logic, WR_TERM_OR},
    [WR_OP_BitwiseXor] = {logic, WR_TERM_XOR},
    [WR_OP_LogicalAnd] = {logic, WR_TERM_AND},
    [WR_OP_LogicalOr] = {logic, WR_TERM_OR},
    [WR_OP_LogicalNotEqual] = {logic, WR_TERM_XOR},
    [WR_OP_LogicalEqual] = {logic, WR_TERM_XOR, INVERTED},
    [WR_OP_Not] = {complement},
    [WR_OP_LogicalNot] = {complement},
    [WR_OP_ShiftLeftLogical] = {shift, WR_TERM_SHIFT_LEFT},
    [WR_OP_ShiftRightLogical] = {shift, WR_TERM_SHIFT_RIGHT},
    [WR_OP_ShiftRightArithmetic] = {shift, WR_TERM_SHIFT_RIGHT_SIGNED},
    [WR_OP_BitFieldInsert] = {bit_field},
    [WR_OP_BitFieldUExtract] = {bit_field},
    [WR_OP_BitFieldSExtract] = {bit_field, .flags = SIGNED},
    [WR_OP_BitReverse] = {reversal},
    [WR_OP_BitCount] = {population},
    [WR_OP_FindUMsb] = {search},
    [WR_OP_FindSMsb] = {search, .flags = SIGNED},
    [WR_OP_FindILsb] = {search, .flags = SWAPPED},
    [WR_OP_UConvert] = {conversion},
    [WR_OP_SConvert] = {conversion, .flags = SIGNED},
    [WR_OP_Select] = {selection},
};

wr_symbolic wr_symbolic_integer(wr_computation *how, wr_operation operation,
                                const wr_symbolic *operands) {
  const row *found = &ROWS[operation];
  size_t count = wr_operation_operand_count(operation);
  if (!found->compute) return (wr_symbolic){0};
  return found->compute(
      (call){how, found, operands, count, operands[0].bits, operands[count > 1].bits});
}
