// Operations on whole vectors and matrices. A vector has at most 16 components; a matrix is its
// columns in order, at most 4 of 4. Results must not overlap operands.
#pragma once

#include "core/numeric/operations.h"

typedef struct {
  const wr_scalar *items;
  unsigned rows, columns;
} wr_matrix;

wr_scalar wr_vector_dot(wr_arithmetic *arithmetic, const wr_scalar *a, const wr_scalar *b,
                        unsigned count);
wr_scalar wr_vector_length(wr_arithmetic *arithmetic, const wr_scalar *a, unsigned count);
wr_scalar wr_vector_distance(wr_arithmetic *arithmetic, const wr_scalar *a, const wr_scalar *b,
                             unsigned count);
void wr_vector_normalize(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *a,
                         unsigned count);
void wr_vector_cross(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *a,
                     const wr_scalar *b);
void wr_vector_face_forward(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *normal,
                            const wr_scalar *incident, const wr_scalar *reference, unsigned count);
void wr_vector_reflect(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *incident,
                       const wr_scalar *normal, unsigned count);
// `eta` has the vectors' width.
void wr_vector_refract(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *incident,
                       const wr_scalar *normal, wr_scalar eta, unsigned count);

// OpSDot, OpUDot and OpSUDot from `width` to `result_width` bits, and with an accumulator, which
// may be NULL, their AccSat forms. Take packed operands apart with wr_scalar_extract.
wr_scalar wr_vector_integer_dot(wr_arithmetic *arithmetic, const wr_scalar *a, bool a_is_signed,
                                const wr_scalar *b, bool b_is_signed, unsigned count,
                                const wr_scalar *accumulator);

// Also matrix times vector (one column), vector times matrix (one row) and the outer product.
void wr_matrix_multiply(wr_arithmetic *arithmetic, wr_scalar *result, wr_matrix left,
                        wr_matrix right);
wr_scalar wr_matrix_determinant(wr_arithmetic *arithmetic, wr_matrix matrix);
void wr_matrix_inverse(wr_arithmetic *arithmetic, wr_scalar *result, wr_matrix matrix);

// Between 32-bit floats and one word. PackDouble2x32 and its inverse are plain bitcasts.
typedef enum {
  WR_PACKING_SNORM_4X8,
  WR_PACKING_UNORM_4X8,
  WR_PACKING_SNORM_2X16,
  WR_PACKING_UNORM_2X16,
  WR_PACKING_HALF_2X16,
} wr_packing;

wr_scalar wr_vector_pack(wr_arithmetic *arithmetic, wr_packing packing, const wr_scalar *vector);
void wr_vector_unpack(wr_arithmetic *arithmetic, wr_packing packing, wr_scalar *result,
                      wr_scalar word);
// One normalised channel of `bits` bits, as those functions and image formats have them.
wr_scalar wr_normalized_encode(wr_scalar value, unsigned bits, bool is_signed);
wr_scalar wr_normalized_decode(wr_scalar channel, unsigned bits, bool is_signed);
