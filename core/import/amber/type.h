// The types of Amber's buffers: their names, layout and literals.
#pragma once

#include "core/interpreter/interpreter.h"

typedef struct {
  wr_field_kind kind;
  uint32_t width; // Of a scalar, in bits; 0 for no type.
  uint32_t rows, columns;
  bool is_array, is_std140;
  bool is_normalized;
  bool is_swizzled;       // Its channels are not separate scalars in the order R, G, B, A.
  uint32_t packed_format; // The SPIR-V ImageFormat of a packed texel, if there is one.
} wr_amber_type;

// AmberScript's `mat2x3<float>[]` or `R8G8B8A8_UNORM`, and VkScript's `dmat2x3` or `u8vec4`.
bool wr_amber_type_parse(const char *name, wr_amber_type *type);
bool wr_amber_type_parse_glsl(const char *name, wr_amber_type *type);

static inline size_t wr_amber_type_scalar_count(const wr_amber_type *type) {
  return (size_t)type->rows * type->columns;
}
// Where the scalar with that index lies in a buffer, and how many bytes an element takes.
size_t wr_amber_type_offset(const wr_amber_type *type, size_t index);
size_t wr_amber_type_stride(const wr_amber_type *type);
// The SPIR-V ImageFormat with the same texels, or Unknown.
uint32_t wr_amber_type_image_format(const wr_amber_type *type);

// A literal: `bits` as a buffer stores it, and `number` as an expectation compares it.
typedef struct {
  uint64_t bits;
  double number;
} wr_amber_value;

bool wr_amber_value_parse(const wr_amber_type *type, const char *text, wr_amber_value *value);
wr_amber_value wr_amber_value_of_bits(const wr_amber_type *type, uint64_t bits);
wr_amber_value wr_amber_value_of_float(const wr_amber_type *type, double number);
const char *wr_amber_value_text(wr_arena *arena, const wr_amber_type *type, wr_amber_value value);
