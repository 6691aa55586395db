// HLSL's types. A value is a row of slots, one for each scalar or resource in it, in the order of a
// flattened initialiser: a matrix goes row by row.
#pragma once

#include "core/hlsl/tree.h"

// In the order of their rank in arithmetic.
typedef enum {
  WR_HLSL_BOOL,
  WR_HLSL_INT16,
  WR_HLSL_UINT16,
  WR_HLSL_INT,
  WR_HLSL_UINT,
  WR_HLSL_INT64,
  WR_HLSL_UINT64,
  WR_HLSL_HALF,
  WR_HLSL_FLOAT,
  WR_HLSL_DOUBLE,
  WR_HLSL_HANDLE, // The slot of a resource.
} wr_hlsl_scalar;

typedef enum {
  WR_HLSL_SHAPE_VOID,
  WR_HLSL_SHAPE_SCALAR,
  WR_HLSL_SHAPE_VECTOR,
  WR_HLSL_SHAPE_MATRIX,
  WR_HLSL_SHAPE_ARRAY,
  WR_HLSL_SHAPE_STRUCT,
  WR_HLSL_SHAPE_RESOURCE,
} wr_hlsl_shape;

typedef enum {
  WR_HLSL_CONSTANT_BUFFER,
  WR_HLSL_STRUCTURED_BUFFER,
  WR_HLSL_BYTE_BUFFER,
  WR_HLSL_TYPED_BUFFER,
  WR_HLSL_TEXTURE,
  WR_HLSL_OTHER_RESOURCE, // Samplers, and what the evaluator cannot read.
} wr_hlsl_resource_class;

typedef struct {
  const char *name;
  wr_hlsl_resource_class class;
  uint8_t axes; // How many numbers index it.
  bool is_writable;
} wr_hlsl_resource_kind;

enum { WR_HLSL_SLOT_LIMIT = 1 << 16, WR_HLSL_TYPE_DEPTH_LIMIT = 32 };

typedef struct wr_hlsl_type {
  wr_hlsl_shape shape;
  wr_hlsl_scalar scalar;  // Of a scalar, vector or matrix.
  uint32_t rows, columns; // A vector is one row.
  uint32_t slot_count, depth;
  uint32_t length;                    // Of an array.
  const struct wr_hlsl_type *element; // Of an array or a resource.
  const wr_hlsl_resource_kind *resource;
  const char *name;      // Of a struct.
  wr_hlsl_nodes members; // Its variables.
} wr_hlsl_type;

unsigned wr_hlsl_scalar_width(wr_hlsl_scalar scalar); // 1 for bool.
static inline unsigned wr_hlsl_scalar_size(wr_hlsl_scalar scalar) {
  return scalar == WR_HLSL_BOOL ? 4 : wr_hlsl_scalar_width(scalar) / 8;
}
static inline bool wr_hlsl_scalar_is_float(wr_hlsl_scalar scalar) { return scalar >= WR_HLSL_HALF; }
static inline bool wr_hlsl_scalar_is_signed(wr_hlsl_scalar scalar) {
  return scalar == WR_HLSL_INT16 || scalar == WR_HLSL_INT || scalar == WR_HLSL_INT64;
}
static inline bool wr_hlsl_type_is_numeric(const wr_hlsl_type *type) {
  return type->shape >= WR_HLSL_SHAPE_SCALAR && type->shape <= WR_HLSL_SHAPE_MATRIX;
}

static inline bool wr_hlsl_is_matrix(const wr_hlsl_type *type) {
  return type->shape == WR_HLSL_SHAPE_MATRIX;
}

// The letter of its registers.
char wr_hlsl_register_class(const wr_hlsl_resource_kind *kind);

// A built-in type, with the template arguments that it has by default.
bool wr_hlsl_type_from_name(const char *name, wr_hlsl_type *type);
const wr_hlsl_type *wr_hlsl_void_type(void);
const wr_hlsl_type *wr_hlsl_scalar_type(wr_hlsl_scalar scalar);
// A scalar for one component.
const wr_hlsl_type *wr_hlsl_vector_type(wr_arena *arena, wr_hlsl_scalar scalar, uint32_t count);
const wr_hlsl_type *wr_hlsl_matrix_type(wr_arena *arena, wr_hlsl_scalar scalar, uint32_t rows,
                                        uint32_t columns);
// The shape of a numeric type, with another scalar.
const wr_hlsl_type *wr_hlsl_type_with_scalar(wr_arena *arena, const wr_hlsl_type *type,
                                             wr_hlsl_scalar scalar);
// Both give NULL beyond the limits. A struct sets its members' slots.
const wr_hlsl_type *wr_hlsl_array_type(wr_arena *arena, const wr_hlsl_type *element,
                                       int64_t length);
const wr_hlsl_type *wr_hlsl_struct_type(wr_arena *arena, const char *name, wr_hlsl_nodes members);

const wr_hlsl_type *wr_hlsl_type_without_arrays(const wr_hlsl_type *type);
wr_hlsl_scalar wr_hlsl_type_scalar_at(const wr_hlsl_type *type, uint32_t slot);
// 0 unless the slot is a bit field.
unsigned wr_hlsl_type_bit_width_at(const wr_hlsl_type *type, uint32_t slot);
bool wr_hlsl_type_has_bit_field(const wr_hlsl_type *type);
bool wr_hlsl_type_has_resource(const wr_hlsl_type *type);
bool wr_hlsl_types_equal(const wr_hlsl_type *first, const wr_hlsl_type *second);
bool wr_hlsl_type_converts(const wr_hlsl_type *from, const wr_hlsl_type *to, bool is_cast);
// The shape in which two numeric types meet, with the first's scalar; NULL where they do not.
const wr_hlsl_type *wr_hlsl_common_shape(wr_arena *arena, const wr_hlsl_type *first,
                                         const wr_hlsl_type *second);
// As source spells it: "float2x3", "S[4]".
const char *wr_hlsl_type_name(wr_arena *arena, const wr_hlsl_type *type);
// The slots that a swizzle such as "xy" or "_m00_m11" picks. Returns how many; 0 if it is none.
uint32_t wr_hlsl_swizzle(const wr_hlsl_type *type, const char *text, uint32_t slots[4]);
