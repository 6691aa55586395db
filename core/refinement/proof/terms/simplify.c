// The constructors of terms, with the identities that give common forms one shape. Booleans are
// made of `and`, `xor` and `not` alone.
#include "core/numeric/scalar.h"
#include "core/refinement/proof/terms/term.h"

enum { DEEPEST_MASK = 200 };

static wr_term *first_of(const wr_term *term) { return term->operands[0]; }
static wr_term *second_of(const wr_term *term) { return term->operands[1]; }

static bool are_opposite(const wr_term *a, const wr_term *b) {
  return (a->kind == WR_TERM_NOT && first_of(a) == b) ||
         (b->kind == WR_TERM_NOT && first_of(b) == a);
}

static bool has_constant(const wr_term *term, wr_term_kind kind) {
  return term->kind == kind && wr_term_is_constant(second_of(term));
}

wr_term *wr_term_not(wr_term *a) {
  if (wr_term_is_constant(a)) return wr_term_like(a, ~a->value);
  if (a->kind == WR_TERM_NOT) return first_of(a);
  return wr_term_make(a->owner, WR_TERM_NOT, a->width, 0, WR_TERMS(a));
}

static const wr_term *negated_conjunction(const wr_term *term) {
  return term->kind == WR_TERM_NOT && first_of(term)->kind == WR_TERM_AND ? first_of(term) : NULL;
}

// The rules below return NULL where they do not apply.
static wr_term *absorb(wr_term *a, wr_term *b) {
  const wr_term *not_a = negated_conjunction(a), *not_b = negated_conjunction(b);
  for (int i = 0; i < 2; i++) {
    if (b->kind == WR_TERM_AND && b->operands[i] == a) return b;
    if (b->kind == WR_TERM_AND && are_opposite(b->operands[i], a)) return wr_term_like(a, 0);
    if (!not_b) continue;
    wr_term *one = not_b->operands[i], *other = not_b->operands[!i];
    if (are_opposite(one, a)) return a;
    if (one == a) return wr_term_and_not(a, other);
    for (int k = 0; not_a && k < 2; k++)
      if (not_a->operands[k] == one && are_opposite(not_a->operands[!k], other))
        return wr_term_not(one);
  }
  return NULL;
}

static wr_term *simplify_and(wr_term *a, wr_term *b) {
  if (a == b || wr_term_is_ones(b)) return a;
  if (wr_term_is_zero(b) || are_opposite(a, b)) return wr_term_like(a, 0);
  wr_term *absorbed = absorb(a, b);
  return absorbed ? absorbed : absorb(b, a);
}

static wr_term *simplify_or(wr_term *a, wr_term *b) {
  if (a == b || wr_term_is_zero(b)) return a;
  if (wr_term_is_ones(b)) return b;
  return a->width == 1 ? wr_term_not(wr_term_and_not(wr_term_not(a), b)) : NULL;
}

static wr_term *simplify_xor(wr_term *a, wr_term *b) {
  if (a == b) return wr_term_like(a, 0);
  if (wr_term_is_zero(b)) return a;
  return wr_term_is_ones(b) ? wr_term_not(a) : NULL;
}

// A constant summand moves to the top, where it tells addresses apart.
static wr_term *simplify_add(wr_term *a, wr_term *b) {
  if (wr_term_is_zero(b)) return a;
  if (has_constant(a, WR_TERM_ADD))
    return wr_term_is_constant(b) ? wr_term_add(first_of(a), wr_term_add(second_of(a), b))
                                  : wr_term_add(wr_term_add(first_of(a), b), second_of(a));
  if (has_constant(b, WR_TERM_ADD)) return wr_term_add(wr_term_add(a, first_of(b)), second_of(b));
  return NULL;
}

static wr_term *simplify_multiply(wr_term *a, wr_term *b) {
  if (!wr_term_is_constant(b)) return NULL;
  if (b->value <= 1) return b->value ? a : b;
  if (has_constant(a, WR_TERM_MULTIPLY))
    return wr_term_multiply(first_of(a), wr_term_multiply(second_of(a), b));
  if (has_constant(a, WR_TERM_ADD))
    return wr_term_add(wr_term_multiply(first_of(a), b), wr_term_multiply(second_of(a), b));
  return NULL;
}

static wr_term *without_summand(wr_term *term) {
  return has_constant(term, WR_TERM_ADD) ? first_of(term) : term;
}

static uint64_t inverse_of_odd(uint64_t odd) {
  uint64_t inverse = odd;
  for (int i = 0; i < 5; i++) inverse *= 2 - odd * inverse;
  return inverse;
}

// Undoes the outermost step of a term that is to equal a constant, where it has an inverse.
static wr_term *solve_for_operand(wr_term *a, wr_term *wanted) {
  if (has_constant(a, WR_TERM_ADD))
    return wr_term_equal(first_of(a), wr_term_subtract(wanted, second_of(a)));
  if (has_constant(a, WR_TERM_XOR))
    return wr_term_equal(first_of(a), wr_term_xor(wanted, second_of(a)));
  if (has_constant(a, WR_TERM_MULTIPLY) && second_of(a)->value % 2)
    return wr_term_equal(first_of(a),
                         wr_term_like(a, wanted->value * inverse_of_odd(second_of(a)->value)));
  for (int i = 0; a->kind == WR_TERM_XOR && i < 2; i++) {
    wr_term *whole = a->operands[i], *shifted = a->operands[!i];
    if (!has_constant(shifted, WR_TERM_SHIFT_RIGHT) || first_of(shifted) != whole ||
        !second_of(shifted)->value)
      continue;
    uint64_t bits = wanted->value;
    for (uint64_t count = second_of(shifted)->value; count < a->width; count *= 2)
      bits ^= bits >> count;
    return wr_term_equal(whole, wr_term_like(a, bits));
  }
  return NULL;
}

static wr_term *simplify_equal(wr_term *a, wr_term *b) {
  if (without_summand(a) == without_summand(b)) return wr_term_truth(a->owner, a == b);
  if (a->width == 1) return wr_term_not(wr_term_xor(a, b));
  return wr_term_is_constant(b) ? solve_for_operand(a, b) : NULL;
}

static wr_term *simplify(wr_term_kind kind, wr_term *a, wr_term *b) {
  switch (kind) {
  case WR_TERM_AND: return simplify_and(a, b);
  case WR_TERM_OR: return simplify_or(a, b);
  case WR_TERM_XOR: return simplify_xor(a, b);
  case WR_TERM_ADD: return simplify_add(a, b);
  case WR_TERM_MULTIPLY: return simplify_multiply(a, b);
  case WR_TERM_EQUAL: return simplify_equal(a, b);
  case WR_TERM_SHIFT_LEFT:
    if (!wr_term_is_constant(b)) return wr_term_is_zero(a) ? a : NULL;
    return wr_term_multiply(a, wr_term_like(a, wr_term_fold(kind, a->width, 1, b->value)));
  case WR_TERM_SHIFT_RIGHT:
  case WR_TERM_SHIFT_RIGHT_SIGNED: return wr_term_is_zero(a) || wr_term_is_zero(b) ? a : NULL;
  case WR_TERM_UNSIGNED_LESS:
    return a == b || wr_term_is_zero(b) ? wr_term_truth(a->owner, false) : NULL;
  case WR_TERM_SIGNED_LESS: return a == b ? wr_term_truth(a->owner, false) : NULL;
  default: return NULL;
  }
}

wr_term *wr_term_binary(wr_term_kind kind, wr_term *a, wr_term *b) {
  if (a->width != b->width) wr_terms_refuse(a->owner, "an operation has operands of two widths");
  uint32_t width = kind >= WR_TERM_EQUAL ? 1 : a->width;
  if (wr_term_is_constant(a) && wr_term_is_constant(b))
    return wr_term_constant(a->owner, width, wr_term_fold(kind, a->width, a->value, b->value));
  bool commutes = kind <= WR_TERM_MULTIPLY || kind == WR_TERM_EQUAL;
  if (commutes && wr_term_precedes(b, a)) return wr_term_binary(kind, b, a);
  if (a->constant_leaves && wr_term_is_constant(b))
    return wr_term_choose(first_of(a), wr_term_binary(kind, a->operands[1], b),
                          wr_term_binary(kind, a->operands[2], b));
  if (b->constant_leaves && wr_term_is_constant(a))
    return wr_term_choose(first_of(b), wr_term_binary(kind, a, b->operands[1]),
                          wr_term_binary(kind, a, b->operands[2]));
  wr_term *simpler = simplify(kind, a, b);
  return simpler ? simpler : wr_term_make(a->owner, kind, width, 0, WR_TERMS(a, b));
}

wr_term *wr_term_choose(wr_term *condition, wr_term *if_true, wr_term *if_false) {
  if (if_true->width != if_false->width || condition->width != 1)
    wr_terms_refuse(condition->owner, "a choice has operands of the wrong widths");
  if (wr_term_is_constant(condition)) return condition->value ? if_true : if_false;
  if (condition->kind == WR_TERM_NOT) return wr_term_choose(first_of(condition), if_false, if_true);
  if (if_true->kind == WR_TERM_CHOOSE && first_of(if_true) == condition)
    if_true = if_true->operands[1];
  if (if_false->kind == WR_TERM_CHOOSE && first_of(if_false) == condition)
    if_false = if_false->operands[2];
  if (if_true == if_false) return if_true;
  if (if_true->width == 1)
    return wr_term_or(wr_term_and(condition, if_true), wr_term_and_not(if_false, condition));
  return wr_term_make(condition->owner, WR_TERM_CHOOSE, if_true->width, 0,
                      WR_TERMS(condition, if_true, if_false));
}

wr_term *wr_term_extract(wr_term *a, uint32_t offset, uint32_t width) {
  if (width == a->width) return a;
  if (wr_term_is_constant(a)) return wr_term_constant(a->owner, width, a->value >> offset);
  if (a->constant_leaves)
    return wr_term_choose(first_of(a), wr_term_extract(a->operands[1], offset, width),
                          wr_term_extract(a->operands[2], offset, width));
  if (a->kind == WR_TERM_EXTRACT)
    return wr_term_extract(first_of(a), offset + (uint32_t)a->value, width);
  if (a->kind == WR_TERM_CONCATENATE) {
    uint32_t boundary = second_of(a)->width;
    if (offset >= boundary) return wr_term_extract(first_of(a), offset - boundary, width);
    if (offset + width <= boundary) return wr_term_extract(second_of(a), offset, width);
  }
  return wr_term_make(a->owner, WR_TERM_EXTRACT, width, offset, WR_TERMS(a));
}

wr_term *wr_term_concatenate(wr_term *high, wr_term *low) {
  uint32_t width = high->width + low->width;
  if (wr_term_is_constant(high) && wr_term_is_constant(low))
    return wr_term_constant(low->owner, width, high->value << low->width | low->value);
  if (high->kind == WR_TERM_EXTRACT && low->kind == WR_TERM_EXTRACT &&
      first_of(high) == first_of(low) && high->value == low->value + low->width)
    return wr_term_extract(first_of(low), (uint32_t)low->value, width);
  return wr_term_make(low->owner, WR_TERM_CONCATENATE, width, 0, WR_TERMS(high, low));
}

wr_term *wr_term_resize(wr_term *a, uint32_t width, bool is_signed) {
  if (width <= a->width) return wr_term_extract(a, 0, width);
  wr_term *fill = is_signed ? wr_term_extract(a, a->width - 1, 1) : wr_term_truth(a->owner, false);
  return wr_term_concatenate(wr_term_spread(fill, width - a->width), a);
}

// Masks of undefined bits are mostly choices between all and none, and this recovers the condition.
static wr_term *is_nonzero(wr_term *a, unsigned depth) {
  if (a->is_nonzero) return a->is_nonzero;
  return a->is_nonzero = a->kind == WR_TERM_CHOOSE && depth
                             ? wr_term_choose(first_of(a), is_nonzero(a->operands[1], depth - 1),
                                              is_nonzero(a->operands[2], depth - 1))
                             : wr_term_differs(a, wr_term_like(a, 0));
}

wr_term *wr_term_is_nonzero(wr_term *a) { return is_nonzero(a, DEEPEST_MASK); }
