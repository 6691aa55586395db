// A symbolic scalar, and the operations of core/numeric on it.
#pragma once

#include "core/numeric/operations.h"
#include "core/refinement/proof/terms/term.h"

typedef struct {
  wr_term *bits;
  wr_term *undefined; // A mask. The bits under it mean nothing.
} wr_symbolic;
typedef WR_VECTOR(wr_symbolic) wr_symbolics;

// How one instruction computes.
typedef struct {
  uint32_t result_width;
  uint16_t mode; // Of the WR_MODE_ flags: no contraction, relaxed, and those against wrapping.
  // Not 0 where float controls or other decorations bind it: it is then an uninterpreted function
  // of that name.
  uint64_t controls;
  wr_term *fault; // Operations add the condition of their undefined behaviour. It starts as false.
} wr_computation;

// Integer and Boolean operations are exact. For any other, `bits` is NULL.
wr_symbolic wr_symbolic_integer(wr_computation *how, wr_operation operation,
                                const wr_symbolic *operands);
// Any operation. Comparisons of floats are exact, and sums and products are in a normal form.
wr_symbolic wr_symbolic_operate(wr_computation *how, wr_operation operation,
                                const wr_symbolic *operands);
// A 32-bit value that has been through something with RelaxedPrecision.
wr_symbolic wr_symbolic_relax(wr_symbolic value);
// FAdd, FSub, FMul, FDiv or FNegate, where Vulkan lets a compiler regroup them.
wr_term *wr_regroup(wr_operation operation, bool is_relaxed, wr_term *a, wr_term *b);

static inline wr_symbolic wr_symbolic_defined(wr_term *bits) {
  return (wr_symbolic){bits, wr_term_like(bits, 0)};
}
static inline wr_symbolic wr_symbolic_undefined(wr_terms *terms, uint32_t width) {
  return (wr_symbolic){wr_term_constant(terms, width, 0),
                       wr_term_constant(terms, width, UINT64_MAX)};
}
static inline wr_symbolic wr_symbolic_choose(wr_term *condition, wr_symbolic a, wr_symbolic b) {
  return (wr_symbolic){wr_term_choose(condition, a.bits, b.bits),
                       wr_term_choose(condition, a.undefined, b.undefined)};
}
static inline wr_symbolic wr_symbolic_extract(wr_symbolic a, uint32_t offset, uint32_t width) {
  return (wr_symbolic){wr_term_extract(a.bits, offset, width),
                       wr_term_extract(a.undefined, offset, width)};
}
static inline wr_symbolic wr_symbolic_concatenate(wr_symbolic high, wr_symbolic low) {
  return (wr_symbolic){wr_term_concatenate(high.bits, low.bits),
                       wr_term_concatenate(high.undefined, low.undefined)};
}
static inline wr_symbolic wr_symbolic_resolve(wr_symbolic a) {
  return (wr_symbolic){wr_term_resolve(a.bits), wr_term_resolve(a.undefined)};
}
static inline bool wr_symbolic_same(wr_symbolic a, wr_symbolic b) {
  return a.bits == b.bits && a.undefined == b.undefined;
}
static inline wr_term *wr_symbolic_is_undefined(wr_symbolic a) {
  return wr_term_is_nonzero(a.undefined);
}

// The result of an operation that is wholly undefined where `is_undefined` holds, or where any bit
// of an operand is.
wr_symbolic wr_symbolic_derive(wr_term *bits, wr_term *is_undefined, const wr_symbolic *operands,
                               size_t count);
// The condition that `after` lacks something that `before` defines.
wr_term *wr_symbolic_loses(wr_symbolic before, wr_symbolic after);
