// Float operations that are exact, correctly rounded, or a short formula of such steps.
#include "core/base/arena.h"
#include "core/numeric/families.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// The relations that may hold between two reals that are finite or special.
static unsigned possible_relations(wr_real a, wr_real b) {
  if (isnan(a.value) || isnan(b.value)) return UNORDERED;
  double a_low = wr_real_low(a), a_high = wr_real_high(a);
  double b_low = wr_real_low(b), b_high = wr_real_high(b);
  return (a_low < b_high ? LESS : 0) | (a_high > b_low ? GREATER : 0) |
         (a_low <= b_high && b_low <= a_high ? EQUAL : 0);
}

static const uint8_t relations_that_satisfy[WR_OP_COUNT] = {
    [WR_OP_FOrdEqual] = EQUAL,
    [WR_OP_FUnordEqual] = EQUAL | UNORDERED,
    [WR_OP_FOrdNotEqual] = LESS | GREATER,
    [WR_OP_FUnordNotEqual] = LESS | GREATER | UNORDERED,
    [WR_OP_FOrdLessThan] = LESS,
    [WR_OP_FUnordLessThan] = LESS | UNORDERED,
    [WR_OP_FOrdGreaterThan] = GREATER,
    [WR_OP_FUnordGreaterThan] = GREATER | UNORDERED,
    [WR_OP_FOrdLessThanEqual] = LESS | EQUAL,
    [WR_OP_FUnordLessThanEqual] = LESS | EQUAL | UNORDERED,
    [WR_OP_FOrdGreaterThanEqual] = GREATER | EQUAL,
    [WR_OP_FUnordGreaterThanEqual] = GREATER | EQUAL | UNORDERED,
    [WR_OP_LessOrGreater] = LESS | GREATER,
    [WR_OP_Ordered] = LESS | EQUAL | GREATER,
    [WR_OP_Unordered] = UNORDERED,
};

static wr_scalar boolean(bool plausible, wr_real_state state, bool is_certain) {
  if (state == WR_REAL_UNDEFINED) return wr_scalar_undefined(1);
  if (state == WR_REAL_UNCERTAIN || !is_certain) return wr_scalar_uncertain(plausible, 1);
  return wr_scalar_of_bits(plausible, 1);
}

wr_scalar wr_float_comparison(wr_arithmetic *arithmetic, wr_operation operation,
                              const wr_scalar *operands) {
  wr_float_format format = wr_float_format_of(arithmetic->width, arithmetic->mode);
  wr_real a = wr_real_unpack(&format, &operands[0]), b = wr_real_unpack(&format, &operands[1]);
  unsigned wanted = relations_that_satisfy[operation], possible = possible_relations(a, b);
  unsigned plausible = possible_relations((wr_real){a.value}, (wr_real){b.value});
  return boolean(plausible & wanted, WR_MAX(a.state, b.state),
                 !(possible & wanted) || !(possible & ~wanted));
}

wr_scalar wr_float_class(wr_arithmetic *arithmetic, wr_operation operation,
                         const wr_scalar *operands) {
  unsigned width = arithmetic->width;
  wr_float_format format = wr_float_format_of(width, arithmetic->mode);
  wr_real a = wr_real_unpack(&format, &operands[0]);
  double normal = wr_power_of_two(wr_float_format_of(width, 0).lowest_grain), size = fabs(a.value);
  switch (operation) {
  case WR_OP_IsNan: return boolean(isnan(size), a.state, true);
  case WR_OP_IsInf: return boolean(isinf(size), a.state, true);
  case WR_OP_IsFinite: return boolean(isfinite(size), a.state, true);
  case WR_OP_IsNormal:
    return boolean(isfinite(size) && size >= normal, a.state, !(fabs(size - normal) < a.error));
  default:
    if (size > a.error && !a.state) return wr_scalar_of_bits(a.value < 0, 1);
    return wr_scalar_extract(operands[0], width - 1, 1);
  }
}

static wr_real computed(const wr_float_format *format, wr_real real) {
  real.signless |= !(format->mode & WR_MODE_SPECIALS_PRESERVE);
  return real;
}

wr_real wr_real_sign(const wr_float_format *format, wr_operation operation,
                     const wr_real *operands) {
  wr_real result = computed(format, operands[0]);
  if (operation == WR_OP_FNegate) return wr_real_negate(result);
  result.value = fabs(result.value);
  if (operation == WR_OP_FAbs) return result;
  wr_real sign = operands[1];
  result.value = copysign(result.value, sign.value);
  if (sign.state == WR_REAL_UNDEFINED) result.state = WR_MAX(result.state, sign.state);
  if (sign.state == WR_REAL_UNCERTAIN || sign.signless || isnan(sign.value) ||
      (sign.error && fabs(sign.value) <= sign.error))
    result.state = WR_REAL_UNCERTAIN;
  return result;
}

// A compiler that sees which operand wins may regroup across the choice, so the history stays.
static wr_real least(const wr_float_format *format, wr_real a, wr_real b, bool ignores_nan) {
  wr_real_state state = WR_MAX(a.state, b.state);
  if (state > WR_REAL_SPECIAL) return wr_real_unknown(state, fmin(a.value, b.value));
  unsigned relations = possible_relations(a, b);
  if (relations == UNORDERED && ignores_nan) return isnan(a.value) ? b : a;
  if (relations == UNORDERED) return wr_real_unknown(WR_REAL_UNCERTAIN, fmin(a.value, b.value));
  wr_real result = b.value < a.value ? b : a;
  if (!(relations & EQUAL)) return computed(format, result);
  if (a.error || b.error) result.error = fmax(a.error, b.error);
  result.magnitude = fmax(a.magnitude, b.magnitude);
  result.grain = WR_MIN(a.grain, b.grain);
  result.signless = true;
  return result;
}

static wr_real greatest(const wr_float_format *format, wr_real a, wr_real b, bool ignores_nan) {
  return wr_real_negate(least(format, wr_real_negate(a), wr_real_negate(b), ignores_nan));
}

// `result` if `a` relates to `b` in one of the `needed` ways; otherwise the operation is undefined.
static wr_real provided(wr_real result, wr_real a, unsigned needed, wr_real b) {
  if (a.state > WR_REAL_SPECIAL || b.state > WR_REAL_SPECIAL) return result;
  unsigned relations = possible_relations(a, b);
  if (!(relations & ~needed)) return result;
  return wr_real_unknown(relations & needed ? WR_REAL_UNCERTAIN : WR_REAL_UNDEFINED, result.value);
}

static wr_real clamp(const wr_float_format *format, wr_real a, wr_real low, wr_real high,
                     bool ignores_nan) {
  wr_real result = least(format, greatest(format, a, low, ignores_nan), high, ignores_nan);
  return provided(result, low, LESS | EQUAL | UNORDERED, high);
}

wr_real wr_real_choice(const wr_float_format *format, wr_operation operation,
                       const wr_real *operands) {
  switch (operation) {
  case WR_OP_FMin:
  case WR_OP_NMin: return least(format, operands[0], operands[1], operation == WR_OP_NMin);
  case WR_OP_FMax:
  case WR_OP_NMax: return greatest(format, operands[0], operands[1], operation == WR_OP_NMax);
  case WR_OP_Saturate: return clamp(format, operands[0], wr_real_exact(0), wr_real_exact(1), true);
  default: return clamp(format, operands[0], operands[1], operands[2], operation == WR_OP_NClamp);
  }
}

static double sign_of(double value) { return (value > 0) - (value < 0); }

// Round may take a tie either way.
static wr_real round_freely(const wr_float_format *format, wr_real a) {
  wr_real result = wr_real_step(format, rint, a);
  bool is_tie = !a.state && fabs(a.value - trunc(a.value)) == 0.5;
  return is_tie ? wr_real_settle(format, result.value, result.error + 1) : result;
}

static wr_real fraction(const wr_float_format *format, double (*whole_part)(double), wr_real a) {
  wr_real whole = wr_real_step(format, whole_part, a);
  // Where the bound takes in a whole number, only the range is left.
  if (!a.state && whole.error && whole_part == floor) {
    double value = a.value - whole.value;
    return computed(format, wr_real_settle(format, value, fmax(value, 1 - value)));
  }
  // Taking off a whole part that is nearer to zero rounds nothing.
  if (a.state || whole.state || whole.error || fabs(whole.value) > fabs(a.value))
    return wr_real_subtract(format, a, whole);
  wr_real result = wr_real_settle(format, a.value - whole.value, a.error);
  result.signless = true;
  return result;
}

static wr_real step(const wr_float_format *format, wr_real edge, wr_real a) {
  double value = !(a.value < edge.value);
  wr_real_state state = WR_MAX(a.state, edge.state);
  if (state > WR_REAL_SPECIAL) return wr_real_unknown(state, value);
  unsigned relations = possible_relations(a, edge);
  if (relations == UNORDERED) return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  return computed(format, wr_real_settle(format, value, (relations & LESS) && relations != LESS));
}

wr_real wr_real_rounding(const wr_float_format *format, wr_operation operation,
                         const wr_real *operands) {
  wr_float_format steps = wr_float_format_for_steps(format);
  wr_real a = operands[0];
  switch (operation) {
  case WR_OP_Round: return round_freely(format, a);
  case WR_OP_RoundEven: return wr_real_step(format, rint, a);
  case WR_OP_RoundAway: return wr_real_step(format, round, a);
  case WR_OP_Trunc: return wr_real_step(format, trunc, a);
  case WR_OP_Floor: return wr_real_step(format, floor, a);
  case WR_OP_Ceil: return wr_real_step(format, ceil, a);
  case WR_OP_Fract: return fraction(&steps, floor, a);
  case WR_OP_ModfFraction:
    if (a.state == WR_REAL_SPECIAL) return wr_real_unknown(WR_REAL_UNCERTAIN, 0);
    return fraction(&steps, trunc, a);
  case WR_OP_Step: return step(format, a, operands[1]);
  default:
    if (a.state == WR_REAL_SPECIAL) return wr_real_unknown(WR_REAL_UNCERTAIN, sign_of(a.value));
    a.signless = true;
    return wr_real_step(format, sign_of, a);
  }
}

// Vulkan defines both by x - y * whole(x / y).
static wr_real float_remainder(const wr_float_format *format, bool takes_divisor_sign, wr_real x,
                               wr_real y) {
  wr_real whole =
      wr_real_step(format, takes_divisor_sign ? floor : trunc, wr_real_divide(format, x, y));
  wr_real formula = wr_real_subtract(format, x, wr_real_multiply(format, y, whole));
  double value = fmod(x.value, y.value);
  if (takes_divisor_sign && value && (value < 0) != (y.value < 0)) value += y.value;
  return provided(wr_real_inherit(format, value, formula), y, LESS | GREATER, wr_real_exact(0));
}

static wr_real smooth_step(const wr_float_format *format, wr_real low, wr_real high, wr_real x) {
  wr_real t =
      wr_real_divide(format, wr_real_subtract(format, x, low), wr_real_subtract(format, high, low));
  t = clamp(format, t, wr_real_exact(0), wr_real_exact(1), false);
  wr_real slope = wr_real_subtract(format, wr_real_exact(3), wr_real_add(format, t, t));
  return provided(wr_real_multiply(format, wr_real_multiply(format, t, t), slope), low, LESS, high);
}

static wr_real mix(const wr_float_format *format, wr_real x, wr_real y, wr_real weight) {
  wr_real rest = wr_real_subtract(format, wr_real_exact(1), weight);
  return wr_real_add(format, wr_real_multiply(format, x, rest),
                     wr_real_multiply(format, y, weight));
}

wr_real wr_real_formula(const wr_float_format *format, wr_operation operation,
                        const wr_real *operands) {
  wr_float_format steps = wr_float_format_for_steps(format);
  wr_real a = operands[0];
  switch (operation) {
  case WR_OP_Reciprocal: return wr_real_divide(&steps, wr_real_exact(1), a);
  case WR_OP_FRem:
  case WR_OP_FMod: return float_remainder(&steps, operation == WR_OP_FMod, a, operands[1]);
  case WR_OP_FMix: return mix(&steps, a, operands[1], operands[2]);
  case WR_OP_SmoothStep: return smooth_step(&steps, a, operands[1], operands[2]);
  case WR_OP_Fma: return wr_real_add(&steps, wr_real_multiply(&steps, a, operands[1]), operands[2]);
  case WR_OP_FusedMultiplyAdd: return wr_real_multiply_add(format, a, operands[1], operands[2]);
  case WR_OP_FDim:
    return greatest(&steps, wr_real_subtract(&steps, a, operands[1]), wr_real_exact(0), false);
  default: {
    double factor = operation == WR_OP_Radians ? M_PI / 180 : 180 / M_PI;
    return wr_real_multiply(&steps, a, wr_real_settle(&steps, factor, factor * steps.unit));
  }
  }
}
