// One boolean, integer or float, and what is known about it. A scalar has no type: whoever uses it
// supplies the width, so a move, a load, a store and a bitcast of equal width are plain copies.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  // The unknown bits depend on how floats are evaluated. Without this flag they are undefined.
  WR_SCALAR_UNCERTAIN = 1 << 0,
  // A computed float, with `history`. If it is not exact, all its bits are uncertain, and only
  // float operations and wr_scalar_compare see that it lies near `bits`.
  WR_SCALAR_COMPUTED = 1 << 1,
};

// What bounds every regrouping of a computed float. Private to core/numeric: copy it, no more.
typedef struct __attribute__((packed)) {
  uint32_t error, magnitude; // The high words of doubles, rounded up.
  int16_t grain;             // Every term is a multiple of 2^grain.
  int16_t highest;           // No product of factors passes 2^(highest / 16),
  uint8_t lowest;            // or falls below 2^-lowest.
  uint8_t roundings;         // Both saturate.
  uint8_t width;
} wr_float_history;

// A zeroed scalar is a defined zero, and `(wr_scalar){.bits = b}` is the defined value b.
// 32 bytes.
typedef struct {
  uint64_t bits;    // Zero above the width. Under `unknown`, those of one plausible execution.
  uint64_t unknown; // Zero above the width. When this is 0, integer code may ignore the rest.
  wr_float_history history;
  uint8_t flags;
} wr_scalar;

// Widths are 8, 16, 32 and 64, and 1 for a boolean.
static inline uint64_t wr_width_mask(unsigned width) { return UINT64_MAX >> (64 - width); }
static inline int64_t wr_sign_extend(uint64_t bits, unsigned width) {
  return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline wr_scalar wr_scalar_of_bits(uint64_t bits, unsigned width) {
  return (wr_scalar){.bits = bits & wr_width_mask(width)};
}
static inline wr_scalar wr_scalar_undefined(unsigned width) {
  return (wr_scalar){.unknown = wr_width_mask(width)};
}
static inline wr_scalar wr_scalar_uncertain(uint64_t plausible_bits, unsigned width) {
  uint64_t mask = wr_width_mask(width);
  return (wr_scalar){.bits = plausible_bits & mask, .unknown = mask, .flags = WR_SCALAR_UNCERTAIN};
}
// A branch or an index on an uncertain value is inconclusive; on an undefined one it is undefined
// behaviour.
static inline bool wr_scalar_is_uncertain(wr_scalar value) {
  return value.unknown && (value.flags & WR_SCALAR_UNCERTAIN);
}
static inline bool wr_scalar_is_undefined(wr_scalar value) {
  return value.unknown && !(value.flags & WR_SCALAR_UNCERTAIN);
}

// For any operation that core/numeric lacks: `bits` if all operands are known, and otherwise wholly
// unknown, in the way that the operands are.
wr_scalar wr_scalar_derive(uint64_t bits, unsigned width, const wr_scalar *operands, size_t count);
// The `width` bits from bit `offset` on, and `whole` with those bits replaced: for bitcasts between
// widths and for memory read in other pieces than it was written in. Both drop a float's bound.
wr_scalar wr_scalar_extract(wr_scalar whole, unsigned offset, unsigned width);
wr_scalar wr_scalar_insert(wr_scalar whole, wr_scalar part, unsigned offset, unsigned width);

typedef union {
  uint32_t bits;
  float value;
} wr_single_bits;
typedef union {
  uint64_t bits;
  double value;
} wr_double_bits;

static inline double wr_double_of_bits(uint64_t bits) { return (wr_double_bits){bits}.value; }
static inline uint64_t wr_bits_of_double(double value) {
  return (wr_double_bits){.value = value}.bits;
}
double wr_half_decode(uint64_t bits);
uint64_t wr_half_encode(double value);

// Floats of 16, 32 and 64 bits. Encoding rounds to nearest even.
static inline double wr_float_decode(uint64_t bits, unsigned width) {
  if (width == 32) return (wr_single_bits){(uint32_t)bits}.value;
  return width == 64 ? wr_double_of_bits(bits) : wr_half_decode(bits);
}
static inline uint64_t wr_float_encode(double value, unsigned width) {
  if (width == 32) return (wr_single_bits){.value = (float)value}.bits;
  return width == 64 ? wr_bits_of_double(value) : wr_half_encode(value);
}
static inline wr_scalar wr_scalar_of_float(double value, unsigned width) {
  return (wr_scalar){.bits = wr_float_encode(value, width)};
}
// A float within `error` of `value`, for made-up functions such as filtered sampling.
wr_scalar wr_scalar_approximate(double value, double error, unsigned width);
// A float that may be either of two: `first`, with a bound that takes in `second`.
wr_scalar wr_scalar_either(wr_scalar first, wr_scalar second, unsigned width);
// How far a right result may lie from `bits`: 0 for an exact float (a zero of unknown sign too),
// and infinity for a value that is otherwise unknown.
double wr_scalar_error(wr_scalar value, unsigned width);
// Whether it is a computed float that is not exact, but has a bound.
bool wr_scalar_is_bounded(wr_scalar value);

typedef enum {
  WR_COMPARISON_VACUOUS,   // Nothing about `before` is known, so anything will do.
  WR_COMPARISON_AGREES,    // `after` has all that is known of `before`.
  WR_COMPARISON_UNCERTAIN, // It depends on how floats are evaluated.
  WR_COMPARISON_UNDEFINED, // `after` is undefined where `before` is not.
  WR_COMPARISON_DIFFERS,   // No evaluation of `after` is a right one of `before`.
} wr_comparison;

// Whether `after` may take the place of `before`. A device's result is a scalar of plain bits.
wr_comparison wr_scalar_compare(wr_scalar before, wr_scalar after, unsigned width);
