// Between floats of different widths, between floats and integers, and a float's exponent.
#include "core/numeric/families.h"

enum {
  ROUNDING_MODES = WR_MODE_ROUND_EVEN | WR_MODE_ROUND_ZERO | WR_MODE_ROUND_UP | WR_MODE_ROUND_DOWN,
};

static wr_scalar unknown_integer(wr_real_state state, uint64_t plausible, unsigned width) {
  return state == WR_REAL_UNDEFINED ? wr_scalar_undefined(width)
                                    : wr_scalar_uncertain(plausible, width);
}

static uint64_t saturated_bits(double whole, double lowest, double limit, unsigned width) {
  if (isnan(whole)) return 0;
  if (whole >= limit) return wr_width_mask(width) >> (lowest < 0);
  whole = fmax(whole, lowest);
  return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static double round_to_integer(double value, unsigned mode) {
  if (mode & WR_MODE_ROUND_UP) return ceil(value);
  if (mode & WR_MODE_ROUND_DOWN) return floor(value);
  return mode & WR_MODE_INTEGER_ROUND_EVEN ? rint(value) : trunc(value);
}

wr_scalar wr_float_to_integer(wr_arithmetic *arithmetic, wr_operation operation,
                              const wr_scalar *operands) {
  unsigned width = arithmetic->result_width, mode = arithmetic->mode;
  wr_float_format format = wr_float_format_of(arithmetic->width, mode | WR_MODE_SPECIALS_PRESERVE);
  wr_real a = wr_real_unpack(&format, &operands[0]);
  bool is_signed = operation == WR_OP_ConvertFToS;
  double limit = wr_power_of_two((int)width - is_signed), lowest = is_signed ? -limit : 0;
  double low = round_to_integer(wr_real_low(a), mode);
  double high = round_to_integer(wr_real_high(a), mode);
  uint64_t bits = saturated_bits(round_to_integer(a.value, mode), lowest, limit, width);
  if (a.state > WR_REAL_SPECIAL) return unknown_integer(a.state, bits, width);
  if (!(mode & WR_MODE_SATURATE) && !(low < limit && high >= lowest)) {
    wr_arithmetic_fail(arithmetic, WR_FAULT_UNDEFINED_BEHAVIOR,
                       "conversion of a float that the integer type cannot hold");
    return wr_scalar_undefined(width);
  }
  return low < high ? wr_scalar_uncertain(bits, width) : wr_scalar_of_bits(bits, width);
}

// The neighbour of `value` that the rounding mode asks for.
static double round_as_told(long double value, unsigned width, unsigned mode) {
  uint64_t bits = wr_float_encode(width == 32 ? (float)value : (double)value, width);
  long double nearest = wr_float_decode(bits, width);
  bool away = (mode & WR_MODE_ROUND_UP && value > 0) || (mode & WR_MODE_ROUND_DOWN && value < 0);
  if (!(mode & WR_MODE_ROUND_EVEN) && nearest != value && (fabsl(nearest) > fabsl(value)) != away)
    bits += away ? 1 : UINT64_MAX;
  return wr_float_decode(bits, width);
}

// Without a rounding mode, either neighbour is right.
static wr_real round_to_format(const wr_float_format *format, long double value, double error) {
  if (!(format->mode & ROUNDING_MODES) || error) {
    double nearest = (double)value;
    return wr_real_settle(format, nearest, nearest == value ? error : format->unit * fabs(nearest));
  }
  double rounded = round_as_told(value, format->width, format->mode);
  return isfinite(rounded) ? wr_real_settle(format, rounded, 0)
                           : wr_real_exceptional(format, rounded, NULL, 0);
}

wr_scalar wr_float_from_integer(wr_arithmetic *arithmetic, wr_operation operation,
                                const wr_scalar *operands) {
  wr_float_format format = wr_float_format_of(arithmetic->result_width, arithmetic->mode);
  uint64_t bits = operands[0].bits;
  long double value = operation == WR_OP_ConvertSToF
                          ? (long double)wr_sign_extend(bits, arithmetic->width)
                          : (long double)bits;
  wr_scalar result = wr_real_pack(&format, round_to_format(&format, value, 0), 0);
  return operands[0].unknown ? wr_scalar_derive(result.bits, format.width, operands, 1) : result;
}

wr_scalar wr_float_to_float(wr_arithmetic *arithmetic, wr_operation operation,
                            const wr_scalar *operands) {
  (void)operation;
  wr_float_format from = wr_float_format_of(arithmetic->width, arithmetic->mode);
  wr_float_format to = wr_float_format_of(arithmetic->result_width, arithmetic->mode);
  wr_real a = wr_real_unpack(&from, &operands[0]);
  wr_real result = a.state ? a : round_to_format(&to, a.value, a.error);
  result.signless = a.signless || a.value != 0;
  return wr_real_pack(&to, result, arithmetic->fill);
}

static wr_real quantize(const wr_float_format *format, wr_real a) {
  if (a.state) return a;
  double size = fabs(a.value);
  // Anything below the largest denormal half rounds to a denormal, which must become zero.
  if (size + a.error <= 0x1.ff8p-15) return wr_real_exact(0);
  if (size - a.error >= 0x1p16)
    return wr_real_exceptional(format, copysign(INFINITY, a.value), NULL, 0);
  wr_float_format half = wr_float_format_of(16, 0);
  return wr_real_settle(&half, a.value, a.error);
}

wr_scalar wr_float_quantize(wr_arithmetic *arithmetic, wr_operation operation,
                            const wr_scalar *operands) {
  (void)operation;
  wr_float_format format = wr_float_format_of(32, arithmetic->mode);
  wr_real result = quantize(&format, wr_real_unpack(&format, &operands[0]));
  result.signless = true;
  return wr_real_pack(&format, result, arithmetic->fill);
}

static wr_real scale(const wr_float_format *format, wr_real a, wr_scalar exponent, unsigned width) {
  int64_t power = wr_sign_extend(exponent.bits, width);
  int limit = wr_float_format_of(format->width, 0).highest_power;
  double value = ldexp(a.value, power > 4096 ? 4096 : power < -4096 ? -4096 : (int)power);
  if (a.state == WR_REAL_SPECIAL || wr_scalar_is_uncertain(exponent))
    return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  if (a.state) return wr_real_unknown(a.state, value);
  if (exponent.unknown || power > limit) return wr_real_unknown(WR_REAL_UNDEFINED, value);
  // Below the least normal exponent the result may be flushed, whatever the significand.
  double error = power < 2 - limit ? fabs(value) + a.error : ldexp(a.error, (int)power);
  wr_real result = wr_real_settle(format, value, error);
  result.signless = true;
  return result;
}

wr_scalar wr_float_scaling(wr_arithmetic *arithmetic, wr_operation operation,
                           const wr_scalar *operands) {
  wr_float_format format = wr_float_format_of(arithmetic->width, arithmetic->mode);
  wr_real a = wr_real_unpack(&format, &operands[0]);
  if (operation == WR_OP_Ldexp) {
    unsigned width = arithmetic->second_width ? arithmetic->second_width : 32;
    return wr_real_pack(&format, scale(&format, a, operands[1], width), arithmetic->fill);
  }
  int exponent = 0, lowest = 0, highest = 0;
  double significand = frexp(a.value, &exponent);
  frexp(wr_real_low(a), &lowest);
  frexp(wr_real_high(a), &highest);
  bool straddles = a.error && (lowest != highest || fabs(a.value) <= a.error);
  wr_real_state state = straddles || a.state == WR_REAL_SPECIAL ? WR_REAL_UNCERTAIN : a.state;
  if (operation == WR_OP_FrexpExponent) {
    unsigned width = arithmetic->result_width ? arithmetic->result_width : 32;
    return state ? unknown_integer(state, exponent, width) : wr_scalar_of_bits(exponent, width);
  }
  wr_real result = state ? wr_real_unknown(state, significand)
                         : wr_real_settle(&format, significand, ldexp(a.error, -exponent));
  result.signless = true;
  return wr_real_pack(&format, result, arithmetic->fill);
}
