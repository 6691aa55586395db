// Single values for a shader's inputs.
#pragma once

#include "core/base/random.h"
#include "core/interpreter/interpreter.h"

// Floats are small multiples of a power of two, on which arithmetic is exact, unless a style says
// otherwise.
typedef enum {
  WR_STYLE_SMALL,  // Above zero: safe as a divisor, a count and mostly as an index.
  WR_STYLE_TINY,   // Integers 0 or 1, floats up to 1.
  WR_STYLE_MEDIUM, // Integers up to 40, floats up to 64.
  WR_STYLE_SIGNED,
  WR_STYLE_ZERO,
  WR_STYLE_ONE,
  WR_STYLE_MINUS_ONE,
  WR_STYLE_LOWEST,
  WR_STYLE_HIGHEST,
  WR_STYLE_CONSTANT,      // One of the module's own, or a neighbour.
  WR_STYLE_POWER,         // A power of two, or a neighbour.
  WR_STYLE_FLOAT_WORDS,   // Integers hold floats, for shaders that reinterpret raw words.
  WR_STYLE_ANY_BITS,      // Floats have every bit of their significand, and may be no number.
  WR_STYLE_MIXED,         // Another of the styles above for each value.
  WR_STYLE_FINE,          // Floats up to 1 and integers up to 15, which seldom repeat.
  WR_STYLE_CENTRED,       // Floats on either side of 0, so small that a vector is shorter than 1.
  WR_STYLE_UNIT,          // Unit vectors and identity matrices, a little off. Integers count up.
  WR_STYLE_FAR,           // Of any size up to a few thousand.
  WR_STYLE_THRESHOLD,     // The source's `threshold`, as a number.
  WR_STYLE_ANY_THRESHOLD, // Another of its `thresholds` for each value.
} wr_value_style;

// A value at which a comparison in the module may change its answer.
typedef struct {
  uint64_t bits;
  double number;
} wr_threshold;

typedef struct {
  wr_random random;
  WR_VECTOR(uint64_t) integers;
  WR_VECTOR(double) floats;
  WR_VECTOR(wr_threshold) thresholds; // Distinct.
  wr_threshold threshold;
  size_t position;         // Of the next value among those of its resource.
  uint32_t addresses;      // How many were drawn.
  bool forbids_regrouping; // So the way in which a float is rounded can show.
  bool specializes_sizes;  // Of an array or of the workgroup.
} wr_value_source;

// Addresses of one type point to so many buffers in turn.
enum { WR_BUFFERS_FOR_A_POINTEE = 4, WR_THRESHOLD_LIMIT = 64 };

wr_value_source wr_value_source_create(wr_arena *arena, const wr_module *module, uint64_t seed);
// Adds the constants of another module.
void wr_value_source_learn(wr_arena *arena, wr_value_source *source, const wr_module *module);
uint64_t wr_value_draw(wr_value_source *source, wr_value_style style, wr_field field);
