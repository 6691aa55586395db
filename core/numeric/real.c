#include "core/numeric/real.h"

#include "core/base/arena.h"
#include "core/numeric/families.h"

enum {
  GRAIN_OF_ZERO = 8192,
  LOG_STEPS = 16, // `highest` counts in sixteenths of a power of two.
  HIGHEST_LIMIT = 2000 * LOG_STEPS,
  COUNT_LIMIT = UINT8_MAX,
};

// What wr_float_arithmetic needs inlined: clang's `flatten` reaches only one call deep.
#define STEP static inline __attribute__((always_inline))

wr_float_format wr_float_format_of(unsigned width, unsigned mode) {
  if (width != 32) mode &= ~(unsigned)WR_MODE_RELAXED;
  // SPIR-V 2.14 promises a RelaxedPrecision float the range 2^-14 to 2^14 and ten bits of fraction.
  if (mode & WR_MODE_RELAXED) return (wr_float_format){32, mode, 11, -14, 14, 0x1.8p-10};
  wr_float_format format = width == 32   ? (wr_float_format){32, mode, 24, -126, 128, 0x1.8p-23}
                           : width == 64 ? (wr_float_format){64, mode, 53, -1022, 1024, 0x1.8p-52}
                                         : (wr_float_format){16, mode, 11, -14, 16, 0x1.8p-10};
  if (mode & WR_MODE_DENORM_PRESERVE) format.lowest_grain -= format.precision - 1;
  return format;
}

STEP double round_to_width(double value, unsigned width) {
  if (width == 32) return (float)value;
  return width == 64 ? value : wr_float_decode(wr_float_encode(value, 16), 16);
}

static int exponent_of(double size) { return (int)(wr_bits_of_double(size) >> 52 & 2047) - 1023; }

// At least LOG_STEPS * log2(size), and exactly that for a power of two.
static int log_steps_above(double size) {
  uint64_t bits = wr_bits_of_double(size);
  return (int)(bits >> 48) - 1023 * LOG_STEPS + (bits << 12 ? 3 : 0);
}

STEP wr_real without_history(double value, double error) {
  wr_real real = {.value = value, .error = error, .magnitude = fabs(value), .grain = GRAIN_OF_ZERO};
  if (error) real.highest = WR_MAX(0, log_steps_above(real.magnitude + error));
  if (!value) return real;
  int exponent = WR_MAX(exponent_of(value), -1022);
  real.grain = exponent - 52 + __builtin_ctzll(wr_bits_of_double(value) | (uint64_t)1 << 52);
  real.highest = WR_MAX(real.highest, log_steps_above(real.magnitude));
  real.lowest = WR_MAX(0, -exponent);
  return real;
}

wr_real wr_real_exact(double value) { return without_history(value, 0); }

STEP bool may_overflow(const wr_float_format *format, double size) {
  double largest =
      wr_power_of_two(format->highest_power - 1) * (2 - wr_power_of_two(1 - format->precision));
  return !(size <= largest);
}

// Whether every sum of the terms has few enough significant bits.
STEP bool terms_fit(const wr_float_format *format, const wr_real *real) {
  if (!real->magnitude) return true;
  double limit = wr_power_of_two(real->grain + format->precision);
  // A double's magnitude may itself have been rounded down to the limit.
  return format->width == 64 ? real->magnitude < limit : real->magnitude <= limit;
}

// An operand or result that the implementation may hold with less range or precision than we do.
STEP wr_real narrow(const wr_float_format *format, wr_real real) {
  if (format->mode & WR_MODE_RELAXED) {
    if (may_overflow(format, real.magnitude + real.error))
      return wr_real_unknown(WR_REAL_UNCERTAIN, real.value);
    if (real.error || !terms_fit(format, &real))
      real.error += format->unit * (real.magnitude + real.error);
  }
  double tiny = wr_power_of_two(format->lowest_grain);
  if ((real.value || real.error) && fabs(real.value) - real.error < tiny)
    real.error += WR_MIN(tiny, fabs(real.value) + real.error);
  return real;
}

wr_real wr_real_settle(const wr_float_format *format, double value, double error) {
  double rounded = round_to_width(value, format->width);
  if (error || rounded != value) error += format->unit * (fabs(value) + error);
  if (rounded != value) error += wr_power_of_two(format->lowest_grain);
  if (may_overflow(format, fabs(rounded) + error))
    return wr_real_unknown(WR_REAL_UNCERTAIN, rounded);
  return narrow(format, without_history(rounded, error));
}

static bool preserves_specials(const wr_float_format *format) {
  return (format->mode & (WR_MODE_SPECIALS_PRESERVE | WR_MODE_RELAXED)) ==
         WR_MODE_SPECIALS_PRESERVE;
}

wr_real wr_real_unpack(const wr_float_format *format, const wr_scalar *scalar) {
  const wr_float_history *history = &scalar->history;
  double value = wr_float_decode(scalar->bits, format->width);
  bool computed = (scalar->flags & WR_SCALAR_COMPUTED) && history->width == format->width;
  bool signless = wr_scalar_is_signless_zero(*scalar, format->width);
  if (scalar->unknown && !computed && !signless)
    return wr_real_unknown(wr_scalar_is_uncertain(*scalar) ? WR_REAL_UNCERTAIN : WR_REAL_UNDEFINED,
                           value);
  if (!isfinite(value))
    return wr_real_unknown(preserves_specials(format) ? WR_REAL_SPECIAL : WR_REAL_UNCERTAIN, value);
  wr_real real = !computed ? wr_real_exact(value)
                           : (wr_real){value,
                                       wr_double_of_high_word(history->error),
                                       wr_double_of_high_word(history->magnitude),
                                       history->grain,
                                       history->highest,
                                       history->lowest,
                                       history->roundings};
  real.signless = signless;
  return narrow(format, real);
}

static uint32_t high_word_above(double size) {
  return (uint32_t)((wr_bits_of_double(size) + UINT32_MAX) >> 32);
}

static wr_scalar pack_special(double value, unsigned width) {
  wr_scalar scalar = wr_scalar_of_float(value, width);
  if (!isnan(value)) return scalar;
  // Which NaN it is, is open.
  scalar.unknown = wr_width_mask(width) & ~wr_float_encode(INFINITY, width);
  scalar.flags = WR_SCALAR_COMPUTED | WR_SCALAR_UNCERTAIN;
  scalar.history.width = (uint8_t)width;
  return scalar;
}

STEP wr_scalar pack_finite(const wr_float_format *format, const wr_real *real) {
  wr_scalar scalar = wr_scalar_of_float(real->value, format->width);
  if (real->error)
    scalar.unknown = wr_width_mask(format->width);
  else if (!real->value && real->signless)
    scalar.unknown = (uint64_t)1 << (format->width - 1);
  scalar.flags = WR_SCALAR_COMPUTED | (scalar.unknown ? WR_SCALAR_UNCERTAIN : 0);
  scalar.history = (wr_float_history){
      high_word_above(real->error),
      high_word_above(real->magnitude),
      (int16_t)WR_MAX(-GRAIN_OF_ZERO, WR_MIN(real->grain, GRAIN_OF_ZERO)),
      (int16_t)WR_MIN(real->highest, HIGHEST_LIMIT),
      (uint8_t)WR_MIN(real->lowest, COUNT_LIMIT),
      (uint8_t)WR_MIN(real->roundings, COUNT_LIMIT),
      (uint8_t)format->width,
  };
  return scalar;
}

wr_scalar wr_real_pack(const wr_float_format *format, wr_real real, uint64_t fill) {
  unsigned width = format->width;
  if (real.state == WR_REAL_FINITE) return pack_finite(format, &real);
  if (real.state == WR_REAL_SPECIAL) return pack_special(real.value, width);
  wr_scalar scalar = wr_scalar_uncertain(wr_float_encode(real.value, width), width);
  if (real.state == WR_REAL_UNCERTAIN) return scalar;
  scalar.flags = 0;
  return format->mode & WR_MODE_FILL ? wr_scalar_of_bits(fill, width) : scalar;
}

wr_real wr_real_exceptional(const wr_float_format *format, double value, const wr_real *operands,
                            unsigned count) {
  wr_real_state state = WR_REAL_SPECIAL;
  bool settled = preserves_specials(format);
  for (unsigned i = 0; i < count; i++) {
    state = WR_MAX(state, operands[i].state);
    // Regrouped or with another sign, such an operand could turn an infinity into a NaN.
    settled &= !operands[i].error && !operands[i].signless && !operands[i].roundings;
  }
  if (state > WR_REAL_SPECIAL) return wr_real_unknown(state, value);
  if (!settled) return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  return isfinite(value) ? wr_real_settle(format, value, value ? format->unit * fabs(value) : 0)
                         : wr_real_unknown(WR_REAL_SPECIAL, value);
}

static bool is_precise(const wr_float_format *format, const wr_real *a, const wr_real *b) {
  unsigned mode = format->mode;
  // A device may round either way unless it is told how.
  bool is_open = mode & WR_MODE_DEVICE && !(mode & (WR_MODE_ROUND_EVEN | WR_MODE_ROUND_ZERO));
  return (mode & (WR_MODE_NO_CONTRACTION | WR_MODE_RELAXED)) == WR_MODE_NO_CONTRACTION &&
         !is_open && !a->error && !b->error;
}

// What rounding `sum`, which is a + b as a double, has lost.
static double remainder_of_sum(double sum, double a, double b) {
  double b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

// Rounds the true result, `value` plus the much smaller `remainder`, only once.
static double round_once(const wr_float_format *format, double value, double remainder) {
  unsigned width = format->width;
  bool is_inexact = remainder && isfinite(remainder);
  bool went_outwards = is_inexact && (remainder < 0) != (value < 0);
  double inner = went_outwards ? nextafter(value, 0) : value;
  if (!(format->mode & WR_MODE_ROUND_ZERO))
    return width == 64
               ? value
               : round_to_width(wr_double_of_bits(wr_bits_of_double(inner) | is_inexact), width);
  uint64_t bits = wr_float_encode(inner, width);
  return wr_float_decode(bits - (isinf(inner) || fabs(wr_float_decode(bits, width)) > fabs(inner)),
                         width);
}

// `unrounded` has the result as a double, with the history that it would have if it were regrouped.
static wr_real round_precisely(const wr_float_format *format, wr_real unrounded, double remainder,
                               const wr_real *a, const wr_real *b) {
  double value = round_once(format, unrounded.value, remainder);
  if (!isfinite(value)) return wr_real_exceptional(format, value, (wr_real[]){*a, *b}, 2);
  unrounded.value = value;
  wr_real result =
      narrow(format, format->mode & WR_MODE_OPEN_TO_USERS ? unrounded : wr_real_exact(value));
  result.signless = a->signless || b->signless || !preserves_specials(format);
  return result;
}

// The roundings that a real's error already allows for.
static int counted(const wr_real *real) { return real->error ? real->roundings : 0; }

// Completes a sum or product whose error so far is what its operands bring. `allowed` is the sum of
// the magnitudes at which that error has already counted a rounding.
STEP wr_real regroup(const wr_float_format *format, wr_real real, double allowed) {
  real.value = round_to_width(real.value, format->width);
  if (real.error || !terms_fit(format, &real))
    real.error += format->unit * (real.roundings * real.magnitude - allowed + real.error);
  bool may_underflow = real.grain < format->lowest_grain || real.lowest >= COUNT_LIMIT ||
                       -real.lowest < format->lowest_grain;
  if (may_underflow && (real.magnitude || real.error))
    real.error += wr_power_of_two(format->lowest_grain) * real.roundings;
  if (may_overflow(format, real.magnitude + real.error))
    return wr_real_unknown(WR_REAL_UNCERTAIN, real.value);
  real.signless |= !preserves_specials(format);
  // Only exact terms have a grain to keep.
  if (real.error) real.grain = GRAIN_OF_ZERO;
  return real;
}

STEP wr_real unrounded_sum(wr_real a, wr_real b) {
  wr_real real = {
      .value = a.value + b.value,
      .error = a.error + b.error,
      .magnitude = a.magnitude + b.magnitude,
      .grain = WR_MIN(a.grain, b.grain),
      .highest = WR_MAX(a.highest, b.highest),
      .lowest = WR_MAX(a.lowest, b.lowest),
      .roundings = a.roundings + b.roundings + 1,
      .signless = a.signless || b.signless,
  };
  real.highest = WR_MAX(real.highest, log_steps_above(real.magnitude));
  return real;
}

wr_real wr_real_add(const wr_float_format *format, wr_real a, wr_real b) {
  double sum = a.value + b.value;
  if (a.state || b.state) return wr_real_exceptional(format, sum, (wr_real[]){a, b}, 2);
  wr_real real = unrounded_sum(a, b);
  if (is_precise(format, &a, &b))
    return round_precisely(format, real, remainder_of_sum(sum, a.value, b.value), &a, &b);
  return regroup(format, real, counted(&a) * a.magnitude + counted(&b) * b.magnitude);
}

wr_real wr_real_subtract(const wr_float_format *format, wr_real a, wr_real b) {
  return wr_real_add(format, a, wr_real_negate(b));
}

// A product of some of the factors may leave the range although the whole does not.
STEP wr_real allow_for_partial_products(const wr_float_format *format, wr_real real,
                                        const wr_real *a, const wr_real *b) {
  if (a->highest && b->highest && real.highest >= format->highest_power * LOG_STEPS)
    return wr_real_unknown(WR_REAL_UNCERTAIN, real.value);
  bool is_zero = (!a->magnitude && !a->error) || (!b->magnitude && !b->error);
  if (!is_zero && (-real.lowest < format->lowest_grain || real.lowest >= COUNT_LIMIT))
    real.error +=
        wr_power_of_two(format->lowest_grain + (real.highest + LOG_STEPS - 1) / LOG_STEPS);
  return real;
}

// What a factor's error does to a product. Multiplied out, each term of the other factor meets
// roundings of its own, so those do not cancel as the terms do. The rest of the error comes from
// operands that no regrouping takes apart, and is the same in every term.
STEP double error_brought(const wr_float_format *format, const wr_real *factor, int roundings,
                          const wr_real *other) {
  enum { UNITS_IN_A_STEP = 8 }; // Enough for a quotient.
  if (!factor->error) return 0;
  if (format->mode & WR_MODE_RELAXED || roundings >= COUNT_LIMIT)
    return factor->error * other->magnitude;
  double step = UNITS_IN_A_STEP * format->unit * (factor->magnitude + factor->error) +
                wr_power_of_two(format->lowest_grain);
  double in_each_term = WR_MIN(factor->error, step * (roundings + other->roundings + 1));
  return in_each_term * other->magnitude +
         (factor->error - in_each_term) * WR_MIN(fabs(other->value), other->magnitude);
}

STEP wr_real unrounded_product(double value, const wr_real *a, const wr_real *b) {
  return (wr_real){
      .value = value,
      .magnitude = a->magnitude * b->magnitude,
      .grain = WR_MIN(a->grain + b->grain, GRAIN_OF_ZERO),
      .highest = a->highest + b->highest,
      .lowest = a->lowest + b->lowest,
      .roundings = a->roundings + b->roundings + 1,
      .signless = a->signless || b->signless,
  };
}

// `value` is the product, or the quotient where `b` is the reciprocal of what has `b_roundings`.
STEP wr_real regroup_product(const wr_float_format *format, double value, const wr_real *a,
                             const wr_real *b, int b_roundings) {
  wr_real real = unrounded_product(value, a, b);
  real.error = error_brought(format, a, a->roundings, b) +
               error_brought(format, b, b_roundings, a) + a->error * b->error;
  real = allow_for_partial_products(format, real, a, b);
  return real.state ? real : regroup(format, real, (counted(a) + counted(b)) * real.magnitude);
}

wr_real wr_real_multiply(const wr_float_format *format, wr_real a, wr_real b) {
  double product = a.value * b.value;
  if (a.state || b.state) return wr_real_exceptional(format, product, (wr_real[]){a, b}, 2);
  if (is_precise(format, &a, &b))
    return round_precisely(format, unrounded_product(product, &a, &b),
                           fma(a.value, b.value, -product), &a, &b);
  return regroup_product(format, product, &a, &b, b.roundings);
}

wr_real wr_real_multiply_add(const wr_float_format *format, wr_real a, wr_real b, wr_real c) {
  bool is_double = format->width == 64;
  if (a.state || b.state || c.state || c.error || !is_precise(format, &a, &b) ||
      (is_double && format->mode & WR_MODE_ROUND_ZERO)) {
    wr_float_format steps = wr_float_format_for_steps(format);
    wr_real result = wr_real_add(&steps, wr_real_multiply(&steps, a, b), c);
    // The product alone may overflow where the whole does not.
    if (result.state == WR_REAL_SPECIAL && !a.state && !b.state) result.state = WR_REAL_UNCERTAIN;
    return result;
  }
  // A double holds the product of two narrower floats exactly.
  wr_real product = unrounded_product(a.value * b.value, &a, &b);
  wr_real sum = unrounded_sum(product, c);
  double remainder = remainder_of_sum(sum.value, product.value, c.value);
  if (is_double) sum.value = fma(a.value, b.value, c.value);
  return round_precisely(format, sum, is_double ? 0 : remainder, &product, &c);
}

// The divisor's factors may move into the dividend, but not its terms.
static wr_real reciprocal(const wr_float_format *format, const wr_real *divisor) {
  double size = fabs(divisor->value), error = 0;
  bool is_power_of_two = !(wr_bits_of_double(size) << 12);
  if (divisor->error || !is_power_of_two) {
    // Vulkan allows a quotient 2.5 units in the last place.
    double rounding = format->unit * (3 + divisor->roundings - counted(divisor));
    error = (divisor->error / size + rounding) / (size - divisor->error);
  }
  wr_real real = without_history(1 / divisor->value, error);
  real.highest = WR_MAX(real.highest, divisor->lowest * LOG_STEPS);
  real.lowest = WR_MAX(real.lowest, (divisor->highest + LOG_STEPS - 1) / LOG_STEPS);
  return real;
}

wr_real wr_real_divide(const wr_float_format *format, wr_real a, wr_real b) {
  double quotient = a.value / b.value;
  // Vulkan gives a quotient an error in ULPs, which leaves 0 / 0 and the like without any value.
  if (isnan(quotient) && !isnan(a.value) && !isnan(b.value))
    return wr_real_unknown(WR_MAX(a.state, b.state) == WR_REAL_UNDEFINED ? WR_REAL_UNDEFINED
                                                                         : WR_REAL_UNCERTAIN,
                           quotient);
  if (a.state || b.state || fabs(b.value) <= b.error)
    return wr_real_exceptional(format, quotient, (wr_real[]){a, b}, 2);
  wr_real factor = reciprocal(format, &b);
  if (may_overflow(format, factor.magnitude + factor.error))
    return wr_real_unknown(WR_REAL_UNCERTAIN, quotient);
  return regroup_product(format, quotient, &a, &factor, b.roundings);
}

// These four are most of what shaders do with floats. With the steps inlined, the reals stay in
// registers instead of being copied from step to step.
__attribute__((flatten)) wr_scalar
wr_float_arithmetic(wr_arithmetic *arithmetic, wr_operation operation, const wr_scalar *operands) {
  wr_float_format format = wr_float_format_of(arithmetic->width, arithmetic->mode);
  wr_real a = wr_real_unpack(&format, &operands[0]), b = wr_real_unpack(&format, &operands[1]);
  if (operation == WR_OP_FSub) b = wr_real_negate(b);
  wr_real result = operation == WR_OP_FMul   ? wr_real_multiply(&format, a, b)
                   : operation == WR_OP_FDiv ? wr_real_divide(&format, a, b)
                                             : wr_real_add(&format, a, b);
  return wr_real_pack(&format, result, arithmetic->fill);
}

wr_real wr_real_step(const wr_float_format *format, double (*function)(double), wr_real a) {
  double value = function(a.value);
  if (a.state) return wr_real_exceptional(format, value, &a, 1);
  double error = fmax(function(wr_real_high(a)) - value, value - function(wr_real_low(a)));
  wr_real result = wr_real_settle(format, value, error);
  result.signless = a.signless || a.error || !preserves_specials(format);
  return result;
}

wr_real wr_real_inherit(const wr_float_format *format, double value, wr_real formula) {
  if (formula.state == WR_REAL_SPECIAL) return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  if (formula.state) return wr_real_unknown(formula.state, value);
  wr_real result = wr_real_settle(format, value, formula.error + fabs(formula.value - value));
  result.signless = true;
  if (result.state) return result;
  // A compiler may write the formula out, and regroup its terms with those of the result's users.
  result.magnitude = fmax(result.magnitude, formula.magnitude);
  result.grain = WR_MIN(result.grain, formula.grain);
  result.highest = WR_MAX(result.highest, formula.highest);
  result.lowest = WR_MAX(result.lowest, formula.lowest);
  result.roundings = formula.roundings;
  return result;
}
