#include "core/numeric/scalar.h"

#include <math.h>

#include "core/base/arena.h"
#include "core/numeric/real.h"

_Static_assert(sizeof(wr_scalar) == 32, "the interpreter's speed depends on a small scalar");

wr_scalar wr_scalar_derive(uint64_t bits, unsigned width, const wr_scalar *operands, size_t count) {
  wr_scalar result = wr_scalar_of_bits(bits, width);
  for (size_t i = 0; i < count; i++) {
    if (!operands[i].unknown) continue;
    result.unknown = wr_width_mask(width);
    result.flags |= operands[i].flags & WR_SCALAR_UNCERTAIN;
  }
  return result;
}

wr_scalar wr_scalar_extract(wr_scalar whole, unsigned offset, unsigned width) {
  wr_scalar part = wr_scalar_of_bits(whole.bits >> offset, width);
  part.unknown = whole.unknown >> offset & wr_width_mask(width);
  part.flags = part.unknown ? whole.flags & WR_SCALAR_UNCERTAIN : 0;
  return part;
}

wr_scalar wr_scalar_insert(wr_scalar whole, wr_scalar part, unsigned offset, unsigned width) {
  uint64_t field = wr_width_mask(width) << offset;
  uint64_t kept = whole.unknown & ~field, added = part.unknown << offset & field;
  return (wr_scalar){
      .bits = (whole.bits & ~field) | (part.bits << offset & field),
      .unknown = kept | added,
      .flags = ((kept ? whole.flags : 0) | (added ? part.flags : 0)) & WR_SCALAR_UNCERTAIN,
  };
}

double wr_half_decode(uint64_t bits) {
  int exponent = (int)(bits >> 10 & 31);
  double fraction = (double)(bits & 1023), size;
  if (exponent == 31)
    size = fraction ? NAN : INFINITY;
  else
    size = exponent ? (1024 + fraction) * wr_power_of_two(exponent - 25) : fraction * 0x1p-24;
  return bits & 0x8000 ? -size : size;
}

uint64_t wr_half_encode(double value) {
  uint64_t sign = signbit(value) ? 0x8000 : 0;
  double size = fabs(value);
  if (isnan(value)) return sign | 0x7e00;
  if (size >= 65520) return sign | 0x7c00;
  int exponent = size < 0x1p-14 ? -14 : ilogb(size);
  // A significand that rounds up to 2048 carries into the exponent, as it should.
  uint64_t significand = (uint64_t)rint(size * wr_power_of_two(10 - exponent));
  return sign | (((uint64_t)(exponent + 14) << 10) + significand);
}

wr_scalar wr_scalar_approximate(double value, double error, unsigned width) {
  wr_float_format format = wr_float_format_of(width, 0);
  return wr_real_pack(&format, wr_real_settle(&format, value, error), 0);
}

bool wr_scalar_is_bounded(wr_scalar value) {
  return value.unknown && (value.flags & WR_SCALAR_COMPUTED) && value.history.error;
}

double wr_scalar_error(wr_scalar value, unsigned width) {
  if (wr_scalar_is_bounded(value) && value.history.width == width)
    return wr_double_of_high_word(value.history.error);
  return !value.unknown || wr_scalar_is_signless_zero(value, width) ? 0 : INFINITY;
}

wr_scalar wr_scalar_either(wr_scalar first, wr_scalar second, unsigned width) {
  if (wr_scalar_is_undefined(first) || wr_scalar_is_undefined(second))
    return wr_scalar_undefined(width);
  wr_float_format format = wr_float_format_of(width, 0);
  wr_real a = wr_real_unpack(&format, &first), b = wr_real_unpack(&format, &second);
  if (a.state || b.state) return wr_scalar_uncertain(first.bits, width);
  // A compiler that sees which it is may regroup across the choice, so the history covers both.
  a.error = fmax(a.error, fabs(a.value - b.value) + b.error);
  a.magnitude = fmax(a.magnitude, b.magnitude);
  a.grain = WR_MIN(a.grain, b.grain);
  a.highest = WR_MAX(a.highest, b.highest);
  a.lowest = WR_MAX(a.lowest, b.lowest);
  a.roundings = WR_MAX(a.roundings, b.roundings);
  a.signless = true;
  return isfinite(a.error) ? wr_real_pack(&format, a, 0) : wr_scalar_uncertain(first.bits, width);
}

static wr_comparison compare_bits(wr_scalar before, wr_scalar after, unsigned width) {
  uint64_t known = ~before.unknown & wr_width_mask(width);
  if (!known) return WR_COMPARISON_VACUOUS;
  if ((before.bits ^ after.bits) & known & ~after.unknown) return WR_COMPARISON_DIFFERS;
  if (!(after.unknown & known)) return WR_COMPARISON_AGREES;
  return wr_scalar_is_uncertain(after) ? WR_COMPARISON_UNCERTAIN : WR_COMPARISON_UNDEFINED;
}

wr_comparison wr_scalar_compare(wr_scalar before, wr_scalar after, unsigned width) {
  double allowed = wr_scalar_error(before, width), spread = wr_scalar_error(after, width);
  if (isinf(allowed) || allowed + spread == 0) return compare_bits(before, after, width);
  if (isinf(spread))
    return wr_scalar_is_uncertain(after) ? WR_COMPARISON_UNCERTAIN : WR_COMPARISON_UNDEFINED;
  double distance = fabs(wr_float_decode(before.bits, width) - wr_float_decode(after.bits, width));
  if (distance <= allowed) return WR_COMPARISON_AGREES;
  return distance <= allowed + spread ? WR_COMPARISON_UNCERTAIN : WR_COMPARISON_DIFFERS;
}
