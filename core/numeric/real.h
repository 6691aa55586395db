// Floats with error bounds, unpacked for arithmetic. Private to core/numeric.
//
// A sum or product may be regrouped with the sums and products that feed it, so a real carries
// what bounds all groupings: the magnitude of the fully expanded terms, and how many roundings they
// may meet. Any other operation ends that history, and leaves a value with an error.
#pragma once

#include <math.h>

#include "core/numeric/operations.h"

// How one instruction treats its floats.
typedef struct {
  unsigned width, mode;
  int precision;     // Significant bits that every implementation has.
  int lowest_grain;  // Values below 2^lowest_grain may become zero,
  int highest_power; // and those from 2^highest_power on infinite.
  double unit;       // One rounding in any direction and ours to nearest, relative to the value.
} wr_float_format;

// An operation's result has the greatest state of its operands.
typedef enum {
  WR_REAL_FINITE,
  WR_REAL_SPECIAL,
  WR_REAL_UNDEFINED,
  WR_REAL_UNCERTAIN
} wr_real_state;

typedef struct {
  double value; // What evaluating in the written order, to nearest, gives.
  double error, magnitude;
  int grain, highest, lowest, roundings; // As in wr_float_history.
  wr_real_state state;                   // SPECIAL is a NaN or an infinity that must be preserved.
  bool signless;                         // A zero that may have either sign.
} wr_real;

static inline double wr_double_of_high_word(uint32_t word) {
  return wr_double_of_bits((uint64_t)word << 32);
}
static inline double wr_power_of_two(int exponent) {
  if (exponent < -1022 || exponent > 1023) return ldexp(1, exponent);
  return wr_double_of_bits((uint64_t)(exponent + 1023) << 52);
}
static inline bool wr_scalar_is_signless_zero(wr_scalar value, unsigned width) {
  uint64_t sign = (uint64_t)1 << (width - 1);
  return width >= 16 && value.unknown == sign && !(value.bits & ~sign) &&
         wr_scalar_is_uncertain(value);
}

wr_float_format wr_float_format_of(unsigned width, unsigned mode);
wr_real wr_real_unpack(const wr_float_format *format, const wr_scalar *scalar);
// `fill` stands for an undefined result under WR_MODE_FILL.
wr_scalar wr_real_pack(const wr_float_format *format, wr_real real, uint64_t fill);

// A value that the format holds exactly.
wr_real wr_real_exact(double value);
// A value without history that lies within `error` of `value` before it is rounded to the format.
wr_real wr_real_settle(const wr_float_format *format, double value, double error);
static inline wr_real wr_real_unknown(wr_real_state state, double plausible) {
  return (wr_real){.value = plausible, .state = state};
}
// A result whose operands are not all finite, or that is not finite itself; `value` is IEEE 754's.
wr_real wr_real_exceptional(const wr_float_format *format, double value, const wr_real *operands,
                            unsigned count);

// The ends of the bound, rounded outwards.
static inline double wr_real_low(wr_real real) {
  return real.error ? nextafter(real.value - real.error, -INFINITY) : real.value;
}
static inline double wr_real_high(wr_real real) {
  return real.error ? nextafter(real.value + real.error, INFINITY) : real.value;
}

static inline wr_real wr_real_negate(wr_real real) {
  real.value = -real.value;
  return real;
}
wr_real wr_real_add(const wr_float_format *format, wr_real a, wr_real b);
wr_real wr_real_subtract(const wr_float_format *format, wr_real a, wr_real b);
wr_real wr_real_multiply(const wr_float_format *format, wr_real a, wr_real b);
// Fused: under NoContraction it rounds once.
wr_real wr_real_multiply_add(const wr_float_format *format, wr_real a, wr_real b, wr_real c);
wr_real wr_real_divide(const wr_float_format *format, wr_real a, wr_real b);
// An exact rising function, such as floor.
wr_real wr_real_step(const wr_float_format *format, double (*function)(double), wr_real a);
// `formula`'s bound and history around `value`, the true result of the function that is defined by
// it.
wr_real wr_real_inherit(const wr_float_format *format, double value, wr_real formula);
