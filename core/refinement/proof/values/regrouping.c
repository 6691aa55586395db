// The normal form of float sums and products, in which the groupings that Vulkan allows are equal.
// A product is a coefficient and sorted factors; a sum is sorted summands, with a constant last.
//
// Some steps lose something: x * 0, x - x and (x + c) - c. A compiler may take them, but not the
// way back. So in the output they are taken only where the original has the same step.
#include <math.h>

#include "core/base/hash.h"
#include "core/refinement/proof/values/value.h"

enum { MOST_PARTS = 24 };

typedef struct {
  wr_terms *terms;
  uint32_t width;
  bool is_relaxed; // It is also the `value` of the terms made.
  bool loses;      // The step has merged or dropped something.
  bool fails;      // A constant has left the range of normal numbers.
} step;

typedef struct {
  double number; // The coefficient of a product, or the constant of a sum.
  wr_term *items[2 * MOST_PARTS];
  size_t count;
} parts;

static wr_term *operate(step *s, wr_operation operation, wr_term *a, wr_term *b);

static bool is_normal(double number, uint32_t width) {
  return isfinite(number) && fabs(number) >= (width == 16   ? 0x1p-14
                                              : width == 32 ? 0x1p-126
                                                            : 0x1p-1022);
}

static double number_of(const wr_term *term) { return wr_float_decode(term->value, term->width); }

// Infinities, NaNs and denormals are left as they are, like unknowns.
static bool is_number(const wr_term *term) {
  return wr_term_is_constant(term) && (!number_of(term) || is_normal(number_of(term), term->width));
}

static wr_term *constant(const step *s, double number) {
  return wr_term_constant(s->terms, s->width, wr_float_encode(number, s->width));
}

static double rounded(step *s, double number, bool may_be_zero) {
  double result = wr_float_decode(wr_float_encode(number, s->width), s->width);
  s->fails |= !is_normal(result, s->width) && !(may_be_zero && !number);
  return result;
}

static bool is_a(const step *s, const wr_term *term, wr_term_kind kind) {
  return term->kind == kind && term->value == s->is_relaxed && term->count <= MOST_PARTS;
}

static wr_term *make(const step *s, wr_term_kind kind, wr_term_list operands) {
  wr_term *term = wr_term_make(s->terms, kind, s->width, s->is_relaxed, operands);
  term->is_relaxed |= s->is_relaxed;
  return term;
}

static void remove_part(parts *all, size_t index) { all->items[index] = all->items[--all->count]; }

static parts factors_of(const step *s, wr_term *term) {
  if (is_number(term)) return (parts){number_of(term)};
  if (!is_a(s, term, WR_TERM_FLOAT_PRODUCT)) return (parts){1, {term}, 1};
  parts factors = {number_of(term->operands[0]), .count = term->count - 1};
  memcpy(factors.items, term->operands + 1, factors.count * sizeof(wr_term *));
  return factors;
}

static void sort(parts *all) {
  for (size_t i = 1; i < all->count; i++) {
    for (size_t k = i; k && wr_term_precedes(all->items[k], all->items[k - 1]); k--) {
      wr_term *moved = all->items[k];
      all->items[k] = all->items[k - 1];
      all->items[k - 1] = moved;
    }
  }
}

static wr_term *product_of(const step *s, parts factors) {
  if (!factors.count || !factors.number) return constant(s, factors.number);
  if (factors.count == 1 && factors.number == 1) return factors.items[0];
  sort(&factors);
  wr_term *operands[2 * MOST_PARTS + 1] = {constant(s, factors.number)};
  memcpy(operands + 1, factors.items, factors.count * sizeof(wr_term *));
  return make(s, WR_TERM_FLOAT_PRODUCT, (wr_term_list){operands, factors.count + 1});
}

static wr_term *scaled(const step *s, wr_term *term, double coefficient) {
  parts factors = factors_of(s, term);
  factors.number = coefficient;
  return product_of(s, factors);
}

static wr_term *negated(const step *s, wr_term *term) {
  return scaled(s, term, -factors_of(s, term).number);
}

// A negated sum is -1 times the sum.
static parts summands_of(const step *s, wr_term *term) {
  if (is_number(term)) return (parts){number_of(term)};
  parts factors = factors_of(s, term), summands = {0};
  if (factors.count != 1 || fabs(factors.number) != 1 ||
      !is_a(s, factors.items[0], WR_TERM_FLOAT_SUM))
    return (parts){0, {term}, 1};
  for (uint32_t i = 0; i < factors.items[0]->count; i++) {
    wr_term *each = factors.items[0]->operands[i];
    if (factors.number < 0) each = negated(s, each);
    if (is_number(each))
      summands.number = number_of(each);
    else
      summands.items[summands.count++] = each;
  }
  return summands;
}

// Of a sum and its negation, the one is kept whose leading summand is positive.
static wr_term *sum_of(const step *s, parts summands) {
  if (!summands.count) return constant(s, summands.number);
  if (summands.count == 1 && !summands.number) return summands.items[0];
  wr_term *leader = summands.items[0];
  for (size_t i = 1; i < summands.count; i++)
    if (wr_term_precedes(scaled(s, summands.items[i], 1), scaled(s, leader, 1)))
      leader = summands.items[i];
  bool is_negative = factors_of(s, leader).number < 0;
  if (summands.number) summands.items[summands.count++] = constant(s, summands.number);
  for (size_t i = 0; is_negative && i < summands.count; i++)
    summands.items[i] = negated(s, summands.items[i]);
  sort(&summands);
  wr_term *sum = make(s, WR_TERM_FLOAT_SUM, (wr_term_list){summands.items, summands.count});
  return is_negative ? product_of(s, (parts){-1, {sum}, 1}) : sum;
}

static void add_summand(step *s, parts *summands, wr_term *term) {
  wr_term *unit = scaled(s, term, 1);
  for (size_t i = 0; i < summands->count; i++) {
    wr_term *like = summands->items[i];
    if (scaled(s, like, 1) != unit) continue;
    double coefficient = rounded(s, factors_of(s, like).number + factors_of(s, term).number, true);
    s->loses = true;
    remove_part(summands, i);
    if (!coefficient || s->fails) return;
    term = scaled(s, term, coefficient);
    break;
  }
  summands->items[summands->count++] = term;
}

static wr_term *add(step *s, wr_term *a, wr_term *b) {
  parts sum = summands_of(s, a), other = summands_of(s, b);
  wr_terms_charge(s->terms, sum.count * other.count);
  s->loses |= sum.number && other.number;
  sum.number = rounded(s, sum.number + other.number, true);
  for (size_t i = 0; i < other.count; i++) add_summand(s, &sum, other.items[i]);
  return s->fails ? NULL : sum_of(s, sum);
}

static wr_term *inverse_of(const step *s, wr_term *factor) {
  return is_a(s, factor, WR_TERM_FLOAT_RECIPROCAL)
             ? factor->operands[0]
             : make(s, WR_TERM_FLOAT_RECIPROCAL, WR_TERMS(factor));
}

static bool inverts(const step *s, const wr_term *a, const wr_term *b) {
  return is_a(s, a, WR_TERM_FLOAT_RECIPROCAL) && a->operands[0] == b;
}

static void add_factor(step *s, parts *factors, wr_term *term) {
  for (size_t i = 0; i < factors->count; i++) {
    if (!inverts(s, factors->items[i], term) && !inverts(s, term, factors->items[i])) continue;
    s->loses = true;
    remove_part(factors, i);
    return;
  }
  factors->items[factors->count++] = term;
}

static wr_term *multiply(step *s, wr_term *a, wr_term *b, bool divides) {
  parts product = factors_of(s, a), other = factors_of(s, b);
  bool is_zero = !product.number || !other.number;
  s->loses |= is_zero || ((divides || fabs(product.number) != 1) && fabs(other.number) != 1);
  // The sign of the zero is open, and compilers keep that of the constant.
  if (is_zero && !divides && product.count + other.count) return product.number ? b : a;
  product.number =
      rounded(s, divides ? product.number / other.number : product.number * other.number, is_zero);
  for (size_t i = 0; i < other.count; i++) {
    s->loses |= divides && other.items[i]->kind == WR_TERM_FLOAT_RECIPROCAL;
    add_factor(s, &product, divides ? inverse_of(s, other.items[i]) : other.items[i]);
  }
  return s->fails ? NULL : product_of(s, product);
}

static bool is_in_original(const wr_term *term) { return term->sides & 1 << WR_BEFORE; }

// The output may have factored a sum of the original's.
static wr_term *distribute(step *s, wr_term *factor, wr_term *sum) {
  parts summands = summands_of(s, sum);
  if (summands.count + (summands.number != 0) < 2) return NULL;
  if (summands.number) summands.items[summands.count++] = constant(s, summands.number);
  wr_term *result = operate(s, WR_OP_FMul, factor, summands.items[0]);
  for (size_t i = 1; i < summands.count; i++)
    result = operate(s, WR_OP_FAdd, result, operate(s, WR_OP_FMul, factor, summands.items[i]));
  return is_in_original(result) ? result : NULL;
}

static bool is_computed(const wr_term *term) {
  return wr_term_is_constant(term) || term->kind >= WR_TERM_FLOAT_SUM;
}

static uint64_t unsigned_likeness(const step *s, wr_term *term) {
  return scaled(s, term, fabs(factors_of(s, term).number))->likeness;
}

static wr_term *operate(step *s, wr_operation operation, wr_term *a, wr_term *b) {
  step own = {s->terms, s->width, s->is_relaxed};
  if (operation != WR_OP_FDiv && wr_term_precedes(b, a)) return operate(s, operation, b, a);
  wr_term *result =
      operation == WR_OP_FAdd ? add(&own, a, b) : multiply(&own, a, b, operation == WR_OP_FDiv);
  uint64_t name = wr_hash_combine(wr_hash_string(wr_operation_name(operation)), s->is_relaxed);
  uint64_t key =
      operation == WR_OP_FMul
          ? name + wr_hash_number(unsigned_likeness(s, a)) + wr_hash_number(unsigned_likeness(s, b))
          : wr_hash_combine(wr_hash_combine(name, a->likeness), b->likeness);
  // An unknown that comes through arithmetic unchanged may still be flushed to zero.
  if (result && (!(own.loses || !is_computed(result)) || wr_terms_have_precedent(s->terms, key)))
    return result;
  return wr_term_function(s->terms, s->width, name, WR_TERMS(a, b));
}

wr_term *wr_regroup(wr_operation operation, bool is_relaxed, wr_term *a, wr_term *b) {
  step s = {a->owner, a->width, is_relaxed};
  if (operation == WR_OP_FNegate) return operate(&s, WR_OP_FMul, a, constant(&s, -1));
  if (operation == WR_OP_FSub) return operate(&s, WR_OP_FAdd, a, negated(&s, b));
  if (operation == WR_OP_FDiv && is_number(b) && !is_number(a)) {
    double reciprocal = rounded(&s, 1 / number_of(b), false);
    if (!s.fails) return operate(&s, WR_OP_FMul, a, constant(&s, reciprocal));
  }
  wr_term *result = operate(&s, operation, a, b);
  if (operation != WR_OP_FMul || is_in_original(result)) return result;
  wr_term *distributed = distribute(&s, a, b);
  if (!distributed) distributed = distribute(&s, b, a);
  return distributed ? distributed : result;
}
