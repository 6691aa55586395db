// Float operations. Comparisons are exact and constants are folded by core/numeric. Sums and
// products take a normal form, and all else is an uninterpreted function.
#include <math.h>

#include "core/base/hash.h"
#include "core/refinement/proof/values/value.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
enum { MAY_BE_UNDEFINED = 1, MAY_FAULT = 2, COMMUTES = 4, REGROUPS = 8, ROUNDS_CORRECTLY = 16 };
enum { RESULT, IS_UNDEFINED, FAULTS, RELAXATION };

static const struct {
  uint8_t relations, flags;
} ROWS[WR_OP_COUNT] = {
    [WR_OP_FOrdEqual] = {EQUAL},
    [WR_OP_FUnordEqual] = {EQUAL | UNORDERED},
    [WR_OP_FOrdNotEqual] = {LESS | GREATER},
    [WR_OP_FUnordNotEqual] = {LESS | GREATER | UNORDERED},
    [WR_OP_FOrdLessThan] = {LESS},
    [WR_OP_FUnordLessThan] = {LESS | UNORDERED},
    [WR_OP_FOrdGreaterThan] = {GREATER},
    [WR_OP_FUnordGreaterThan] = {GREATER | UNORDERED},
    [WR_OP_FOrdLessThanEqual] = {LESS | EQUAL},
    [WR_OP_FUnordLessThanEqual] = {LESS | EQUAL | UNORDERED},
    [WR_OP_FOrdGreaterThanEqual] = {GREATER | EQUAL},
    [WR_OP_FUnordGreaterThanEqual] = {GREATER | EQUAL | UNORDERED},
    [WR_OP_IsNan] = {UNORDERED},
    [WR_OP_FAdd] = {0, COMMUTES | REGROUPS | ROUNDS_CORRECTLY},
    [WR_OP_FSub] = {0, REGROUPS | ROUNDS_CORRECTLY},
    [WR_OP_FMul] = {0, COMMUTES | REGROUPS | ROUNDS_CORRECTLY},
    [WR_OP_FDiv] = {0, REGROUPS},
    [WR_OP_FNegate] = {0, REGROUPS},
    [WR_OP_ConvertFToU] = {0, MAY_FAULT},
    [WR_OP_ConvertFToS] = {0, MAY_FAULT},
    [WR_OP_FRem] = {0, MAY_BE_UNDEFINED},
    [WR_OP_FMod] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Asin] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Acos] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Acosh] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Atanh] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Atan2] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Pow] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Log] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Log2] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Sqrt] = {0, MAY_BE_UNDEFINED},
    [WR_OP_InverseSqrt] = {0, MAY_BE_UNDEFINED},
    [WR_OP_FClamp] = {0, MAY_BE_UNDEFINED},
    [WR_OP_NClamp] = {0, MAY_BE_UNDEFINED},
    [WR_OP_SmoothStep] = {0, MAY_BE_UNDEFINED},
    [WR_OP_Ldexp] = {0, MAY_BE_UNDEFINED},
};

static wr_term *size_of(wr_term *a) {
  return wr_term_and(a, wr_term_like(a, wr_width_mask(a->width - 1)));
}

static wr_term *is_nan(wr_term *a) {
  return wr_term_below(wr_term_like(a, wr_float_encode(INFINITY, a->width)), size_of(a));
}

// An integer that is ordered as the float is, with both zeros at 0.
static wr_term *rank_of(wr_term *a) {
  return wr_term_choose(wr_term_less(a, wr_term_like(a, 0)), wr_term_negate(size_of(a)), a);
}

static wr_term *compare(unsigned relations, wr_term *a, wr_term *b) {
  if (relations & UNORDERED) return wr_term_not(compare(~relations & (UNORDERED - 1), a, b));
  wr_term *are_ordered = wr_term_not(wr_term_or(is_nan(a), is_nan(b)));
  if (relations == (LESS | EQUAL | GREATER)) return are_ordered;
  bool is_single = !(relations & (relations - 1));
  unsigned single = is_single ? relations : ~relations & (UNORDERED - 1);
  wr_term *holds = single == LESS      ? wr_term_less(rank_of(a), rank_of(b))
                   : single == GREATER ? wr_term_less(rank_of(b), rank_of(a))
                                       : wr_term_equal(rank_of(a), rank_of(b));
  return wr_term_and(are_ordered, is_single ? holds : wr_term_not(holds));
}

static uint64_t name_of(const wr_computation *how, wr_operation operation, unsigned part) {
  return wr_hash_combine(wr_hash_combine(how->controls, how->mode), operation << 2 | part);
}

// The original may be taken to round as core/numeric does. The output may round otherwise, so an
// inexact result counts there only if the original has the same operation.
static wr_symbolic fold(wr_computation *how, wr_operation operation, wr_term_list operands) {
  wr_terms *terms = operands.items[0]->owner;
  wr_scalar scalars[3];
  uint64_t key = name_of(how, operation, RESULT);
  for (size_t i = 0; i < operands.count; i++) {
    if (!wr_term_is_constant(operands.items[i])) return (wr_symbolic){0};
    scalars[i] = (wr_scalar){operands.items[i]->value};
    key = wr_hash_combine(key, operands.items[i]->hash);
  }
  wr_arithmetic arithmetic = {(uint8_t)operands.items[0]->width, (uint8_t)how->result_width,
                              (uint8_t)operands.items[operands.count - 1]->width,
                              how->mode & WR_MODE_NO_CONTRACTION};
  wr_scalar result = wr_operate(&arithmetic, operation, scalars);
  if (arithmetic.fault) return (wr_symbolic){0};
  if (wr_scalar_is_undefined(result)) return wr_symbolic_undefined(terms, how->result_width);
  bool is_exact = !result.unknown && !(how->mode & WR_MODE_RELAXED);
  bool is_bounded = !result.unknown || (how->result_width >= 16 &&
                                        isfinite(wr_scalar_error(result, how->result_width)));
  if (!is_bounded || !(wr_terms_have_precedent(terms, key) || is_exact)) return (wr_symbolic){0};
  return wr_symbolic_defined(wr_term_constant(terms, how->result_width, result.bits));
}

// Where it is undefined or faults is a function too, which the true condition is one case of.
static wr_symbolic leave_uninterpreted(wr_computation *how, wr_operation operation,
                                       wr_term_list operands) {
  wr_terms *terms = operands.items[0]->owner;
  unsigned flags = ROWS[operation].flags;
  if (flags & COMMUTES && wr_term_precedes(operands.items[1], operands.items[0]))
    return leave_uninterpreted(how, operation, WR_TERMS(operands.items[1], operands.items[0]));
  if (flags & ROUNDS_CORRECTLY && how->mode == WR_MODE_NO_CONTRACTION && !how->controls)
    return wr_symbolic_defined(
        wr_term_make(terms, WR_TERM_FLOAT_PRECISE, how->result_width, operation, operands));
  wr_symbolic result = wr_symbolic_defined(
      wr_term_function(terms, how->result_width, name_of(how, operation, RESULT), operands));
  uint64_t name = name_of(how, operation, flags & MAY_FAULT ? FAULTS : IS_UNDEFINED);
  if (!(flags & (MAY_FAULT | MAY_BE_UNDEFINED))) return result;
  wr_term *is_outside = wr_term_function(terms, 1, name + how->result_width, operands);
  if (flags & MAY_FAULT)
    how->fault = wr_term_or(how->fault, is_outside);
  else
    result.undefined = wr_term_spread(is_outside, how->result_width);
  return result;
}

static wr_term *expand(wr_operation operation, bool is_relaxed, wr_term *const *operands) {
  wr_term *a = operands[0];
  if (ROWS[operation].flags & REGROUPS) return wr_regroup(operation, is_relaxed, a, operands[1]);
  if (operation == WR_OP_Fma)
    return wr_regroup(WR_OP_FAdd, is_relaxed, wr_regroup(WR_OP_FMul, is_relaxed, a, operands[1]),
                      operands[2]);
  if (operation != WR_OP_FMix) return NULL;
  wr_term *one = wr_term_like(a, wr_float_encode(1, a->width));
  wr_term *rest = wr_regroup(WR_OP_FSub, is_relaxed, one, operands[2]);
  return wr_regroup(WR_OP_FAdd, is_relaxed, wr_regroup(WR_OP_FMul, is_relaxed, a, rest),
                    wr_regroup(WR_OP_FMul, is_relaxed, operands[1], operands[2]));
}

static wr_symbolic compute(wr_computation *how, wr_operation operation, wr_term_list operands) {
  if (how->controls) return leave_uninterpreted(how, operation, operands);
  if (ROWS[operation].relations)
    return wr_symbolic_defined(
        compare(ROWS[operation].relations, operands.items[0], operands.items[operands.count - 1]));
  wr_term *expanded = how->mode & WR_MODE_NO_CONTRACTION
                          ? NULL
                          : expand(operation, how->mode & WR_MODE_RELAXED, operands.items);
  if (expanded) return wr_symbolic_defined(expanded);
  wr_symbolic folded = fold(how, operation, operands);
  return folded.bits ? folded : leave_uninterpreted(how, operation, operands);
}

wr_symbolic wr_symbolic_operate(wr_computation *how, wr_operation operation,
                                const wr_symbolic *operands) {
  wr_symbolic result = wr_symbolic_integer(how, operation, operands);
  if (result.bits) return result;
  size_t count = wr_operation_operand_count(operation);
  wr_term *bits[3] = {operands[0].bits, operands[count > 1].bits, operands[count - 1].bits};
  wr_term *earlier_fault = how->fault;
  how->fault = wr_term_like(earlier_fault, 0);
  result = compute(how, operation, (wr_term_list){bits, count});
  how->fault =
      wr_term_or(earlier_fault, wr_term_and_not(how->fault, wr_symbolic_is_undefined(operands[0])));
  return wr_symbolic_derive(result.bits, wr_symbolic_is_undefined(result), operands, count);
}

static wr_term *relax(wr_term *bits, unsigned depth) {
  if (bits->is_relaxed || wr_term_is_zero(bits)) return bits;
  uint64_t name = name_of(&(wr_computation){0}, WR_OP_NONE, RELAXATION);
  if (wr_term_is_constant(bits) &&
      wr_terms_have_precedent(bits->owner, wr_hash_combine(name, bits->hash)))
    return bits;
  wr_terms_charge(bits->owner, 1);
  bool is_choice = bits->kind == WR_TERM_CHOOSE && depth;
  wr_term *result = is_choice
                        ? wr_term_choose(bits->operands[0], relax(bits->operands[1], depth - 1),
                                         relax(bits->operands[2], depth - 1))
                        : wr_term_function(bits->owner, 32, name, WR_TERMS(bits));
  result->is_relaxed = !wr_term_is_constant(result);
  return result;
}

wr_symbolic wr_symbolic_relax(wr_symbolic value) {
  enum { DEEPEST_CHOICE = 8 };
  if (value.bits->width == 32) value.bits = relax(value.bits, DEEPEST_CHOICE);
  return value;
}
