#include "core/numeric/encodings.h"

#include "core/numeric/real.h"

typedef struct {
  unsigned width;
  int fraction_bits, bias;
  uint64_t largest; // The bits of the largest finite value. Those after it are infinity, or NaN.
  bool has_infinity;
} layout;

static const layout layouts[] = {
    [WR_ENCODING_BFLOAT16] = {16, 7, 127, 0x7f7f, true},
    [WR_ENCODING_E4M3] = {8, 3, 7, 0x7e, false},
    [WR_ENCODING_E5M2] = {8, 2, 15, 0x7b, true},
};

static uint64_t sign_bit(const layout *format) { return UINT64_C(1) << (format->width - 1); }

double wr_encoded_value(uint64_t bits, wr_encoding encoding) {
  const layout *format = &layouts[encoding];
  uint64_t rest = bits & (sign_bit(format) - 1), one = UINT64_C(1) << format->fraction_bits;
  int exponent = (int)(rest / one);
  double size = ldexp((double)(rest % one + (exponent ? one : 0)),
                      (exponent ? exponent : 1) - format->bias - format->fraction_bits);
  if (rest > format->largest)
    size = format->has_infinity && rest == format->largest + 1 ? INFINITY : NAN;
  return bits & sign_bit(format) ? -size : size;
}

wr_scalar wr_encoded_widen(wr_scalar value, wr_encoding encoding) {
  double plausible = wr_encoded_value(value.bits, encoding);
  double low = wr_encoded_value(value.bits & ~value.unknown, encoding);
  double high = wr_encoded_value(value.bits | value.unknown, encoding);
  if (wr_scalar_is_undefined(value) || !isfinite(high))
    return wr_scalar_derive(wr_float_encode(plausible, 32), 32, &value, 1);
  wr_float_format single = wr_float_format_of(32, 0);
  double error = value.unknown & sign_bit(&layouts[encoding])
                     ? fabs(high) + fabs(plausible)
                     : fmax(fabs(high - plausible), fabs(plausible - low));
  // A denormal may be flushed.
  if (fabs(low) < ldexp(1, 1 - layouts[encoding].bias)) error = fmax(error, fabs(plausible));
  wr_real real = wr_real_settle(&single, plausible, error);
  real.signless = true;
  return wr_real_pack(&single, real, 0);
}

// The bits of a size, which may lie past those of the largest.
static uint64_t encode_size(const layout *format, double size, double (*rounding)(double)) {
  int exponent = size ? ilogb(size) : 1 - format->bias;
  if (exponent < 1 - format->bias) exponent = 1 - format->bias;
  uint64_t significand = (uint64_t)rounding(ldexp(size, format->fraction_bits - exponent));
  return ((uint64_t)(exponent + format->bias - 1) << format->fraction_bits) + significand;
}

static double (*rounding_of(unsigned mode, bool is_negative, double (*otherwise)(double)))(double) {
  if (mode & WR_MODE_ROUND_EVEN) return rint;
  if (mode & (is_negative ? WR_MODE_ROUND_DOWN : WR_MODE_ROUND_UP)) return ceil;
  return mode & (WR_MODE_ROUND_ZERO | WR_MODE_ROUND_UP | WR_MODE_ROUND_DOWN) ? floor : otherwise;
}

static uint64_t round_size(const layout *format, double size, unsigned mode,
                           double (*rounding)(double)) {
  uint64_t bits = encode_size(format, size, rounding);
  return bits <= format->largest ? bits : format->largest + !(mode & WR_MODE_SATURATE);
}

wr_scalar wr_encoded_narrow(wr_scalar single, wr_encoding encoding, unsigned mode) {
  const layout *format = &layouts[encoding];
  double value = wr_float_decode(single.bits, 32), error = wr_scalar_error(single, 32);
  if (wr_scalar_is_undefined(single)) return wr_scalar_undefined(format->width);
  if (!isfinite(value)) return wr_scalar_uncertain(format->largest + 1, format->width);
  error = fmin(error, 0x1p200);
  bool is_negative = signbit(value);
  double size = fabs(value);
  uint64_t low =
      round_size(format, fmax(size - error, 0), mode, rounding_of(mode, is_negative, floor));
  uint64_t high = round_size(format, size + error, mode, rounding_of(mode, is_negative, ceil));
  uint64_t bits = round_size(format, size, mode, rounding_of(mode, is_negative, rint));
  if (is_negative) bits |= sign_bit(format);
  if (high > format->largest) return wr_scalar_uncertain(bits, format->width);
  if (!(low >> format->fraction_bits)) low = 0; // A denormal may be flushed.
  uint64_t unknown = low == high ? 0 : UINT64_MAX >> __builtin_clzll(low ^ high);
  if (!low) unknown |= sign_bit(format);
  return (wr_scalar){.bits = bits, .unknown = unknown, .flags = unknown ? WR_SCALAR_UNCERTAIN : 0};
}
