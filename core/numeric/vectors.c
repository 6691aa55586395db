// Each function is the formula that its specification gives, so it inherits that formula's bound.
#include "core/numeric/vectors.h"

#include "core/numeric/families.h"

enum { COMPONENT_LIMIT = 16 };

// One step of a formula: see wr_float_format_for_steps.
static wr_scalar step(const wr_arithmetic *arithmetic, wr_operation operation, wr_scalar a,
                      wr_scalar b) {
  wr_arithmetic loose = *arithmetic;
  loose.mode &= ~WR_MODE_NO_CONTRACTION;
  return wr_operate2(&loose, operation, a, b);
}

static wr_scalar sum_of_products(const wr_arithmetic *arithmetic, const wr_scalar *a,
                                 size_t a_stride, const wr_scalar *b, unsigned count) {
  wr_float_format format =
      wr_float_format_of(arithmetic->width, arithmetic->mode & ~WR_MODE_NO_CONTRACTION);
  wr_real sum = {0};
  for (unsigned i = 0; i < count; i++) {
    wr_real product = wr_real_multiply(&format, wr_real_unpack(&format, &a[i * a_stride]),
                                       wr_real_unpack(&format, &b[i]));
    sum = i ? wr_real_add(&format, sum, product) : product;
  }
  sum.signless = true; // A sum may start from +0.
  return wr_real_pack(&format, sum, arithmetic->fill);
}

wr_scalar wr_vector_dot(wr_arithmetic *arithmetic, const wr_scalar *a, const wr_scalar *b,
                        unsigned count) {
  return sum_of_products(arithmetic, a, 1, b, count);
}

wr_scalar wr_vector_length(wr_arithmetic *arithmetic, const wr_scalar *a, unsigned count) {
  return wr_operate1(arithmetic, WR_OP_Sqrt, wr_vector_dot(arithmetic, a, a, count));
}

wr_scalar wr_vector_distance(wr_arithmetic *arithmetic, const wr_scalar *a, const wr_scalar *b,
                             unsigned count) {
  wr_scalar difference[COMPONENT_LIMIT];
  for (unsigned i = 0; i < count; i++) difference[i] = step(arithmetic, WR_OP_FSub, a[i], b[i]);
  return wr_vector_length(arithmetic, difference, count);
}

void wr_vector_normalize(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *a,
                         unsigned count) {
  wr_scalar length = wr_vector_length(arithmetic, a, count);
  for (unsigned i = 0; i < count; i++) result[i] = step(arithmetic, WR_OP_FDiv, a[i], length);
}

// a * b - c * d.
static wr_scalar difference_of_products(const wr_arithmetic *arithmetic, wr_scalar a, wr_scalar b,
                                        wr_scalar c, wr_scalar d) {
  return step(arithmetic, WR_OP_FSub, step(arithmetic, WR_OP_FMul, a, b),
              step(arithmetic, WR_OP_FMul, c, d));
}

void wr_vector_cross(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *a,
                     const wr_scalar *b) {
  for (unsigned i = 0; i < 3; i++) {
    unsigned next = (i + 1) % 3, last = (i + 2) % 3;
    result[i] = difference_of_products(arithmetic, a[next], b[last], b[next], a[last]);
  }
}

static wr_scalar is_negative(const wr_arithmetic *arithmetic, wr_scalar a) {
  return step(arithmetic, WR_OP_FOrdLessThan, a, (wr_scalar){0});
}

void wr_vector_face_forward(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *normal,
                            const wr_scalar *incident, const wr_scalar *reference, unsigned count) {
  wr_scalar faces = is_negative(arithmetic, wr_vector_dot(arithmetic, reference, incident, count));
  for (unsigned i = 0; i < count; i++) {
    wr_scalar away = wr_operate1(arithmetic, WR_OP_FNegate, normal[i]);
    wr_scalar towards = wr_operate1(arithmetic, WR_OP_FNegate, away);
    result[i] = wr_operate3(arithmetic, WR_OP_Select, faces, towards, away);
  }
}

void wr_vector_reflect(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *incident,
                       const wr_scalar *normal, unsigned count) {
  wr_scalar dot = wr_vector_dot(arithmetic, normal, incident, count);
  wr_scalar twice = step(arithmetic, WR_OP_FMul, dot, wr_scalar_of_float(2, arithmetic->width));
  for (unsigned i = 0; i < count; i++)
    result[i] =
        step(arithmetic, WR_OP_FSub, incident[i], step(arithmetic, WR_OP_FMul, twice, normal[i]));
}

void wr_vector_refract(wr_arithmetic *arithmetic, wr_scalar *result, const wr_scalar *incident,
                       const wr_scalar *normal, wr_scalar eta, unsigned count) {
  wr_scalar one = wr_scalar_of_float(1, arithmetic->width);
  wr_scalar dot = wr_vector_dot(arithmetic, normal, incident, count);
  wr_scalar sine_squared = difference_of_products(arithmetic, one, one, dot, dot);
  wr_scalar k = difference_of_products(arithmetic, one, one, step(arithmetic, WR_OP_FMul, eta, eta),
                                       sine_squared);
  wr_scalar factor = step(arithmetic, WR_OP_FAdd, step(arithmetic, WR_OP_FMul, eta, dot),
                          wr_operate1(arithmetic, WR_OP_Sqrt, k));
  wr_scalar zero = wr_operate1(arithmetic, WR_OP_FAbs, (wr_scalar){0});
  for (unsigned i = 0; i < count; i++) {
    wr_scalar refracted = difference_of_products(arithmetic, eta, incident[i], factor, normal[i]);
    result[i] = wr_operate3(arithmetic, WR_OP_Select, is_negative(arithmetic, k), zero, refracted);
  }
}

wr_scalar wr_vector_integer_dot(wr_arithmetic *arithmetic, const wr_scalar *a, bool a_is_signed,
                                const wr_scalar *b, bool b_is_signed, unsigned count,
                                const wr_scalar *accumulator) {
  unsigned width = arithmetic->result_width;
  bool is_signed = a_is_signed || b_is_signed, overflows = false;
  __int128 highest = wr_width_mask(width) >> is_signed, lowest = is_signed ? -highest - 1 : 0;
  __int128 sums[2] = {0}; // Of the positive and the negative products: the ends of any order.
  wr_scalar result = {0};
  for (unsigned i = 0; i < count; i++) {
    __int128 product;
    overflows |= __builtin_mul_overflow(wr_widen(a[i], arithmetic->width, a_is_signed),
                                        wr_widen(b[i], arithmetic->width, b_is_signed), &product);
    overflows |= __builtin_add_overflow(sums[product < 0], product, &sums[product < 0]);
    result = wr_scalar_derive(result.bits + (uint64_t)product, width,
                              (wr_scalar[]){result, a[i], b[i]}, 3);
  }
  if (!accumulator) return result;
  // Only the last addition saturates; an overflow before it is undefined.
  if (!result.unknown && (overflows || sums[0] > highest || sums[1] < lowest))
    return wr_undefined_result(arithmetic, width);
  wr_arithmetic accumulation = {.width = (uint8_t)width};
  return wr_operate2(&accumulation, is_signed ? WR_OP_SAddSat : WR_OP_UAddSat, result,
                     *accumulator);
}

void wr_matrix_multiply(wr_arithmetic *arithmetic, wr_scalar *result, wr_matrix left,
                        wr_matrix right) {
  for (size_t column = 0; column < right.columns; column++) {
    for (size_t row = 0; row < left.rows; row++)
      *result++ = sum_of_products(arithmetic, left.items + row, left.rows,
                                  right.items + column * right.rows, left.columns);
  }
}

static wr_scalar cofactor(wr_arithmetic *arithmetic, wr_matrix matrix, unsigned row,
                          unsigned column) {
  wr_scalar rest[9];
  unsigned size = matrix.rows, count = 0;
  for (unsigned i = 0; i < size * size; i++) {
    if (i / size != column && i % size != row) rest[count++] = matrix.items[i];
  }
  wr_scalar minor = wr_matrix_determinant(arithmetic, (wr_matrix){rest, size - 1, size - 1});
  return (row + column) % 2 ? wr_operate1(arithmetic, WR_OP_FNegate, minor) : minor;
}

wr_scalar wr_matrix_determinant(wr_arithmetic *arithmetic, wr_matrix matrix) {
  if (matrix.rows == 1) return matrix.items[0];
  wr_scalar cofactors[4];
  for (unsigned row = 0; row < matrix.rows; row++)
    cofactors[row] = cofactor(arithmetic, matrix, row, 0);
  return wr_vector_dot(arithmetic, matrix.items, cofactors, matrix.rows);
}

void wr_matrix_inverse(wr_arithmetic *arithmetic, wr_scalar *result, wr_matrix matrix) {
  wr_scalar determinant = wr_matrix_determinant(arithmetic, matrix);
  unsigned size = matrix.rows;
  for (unsigned i = 0; i < size * size; i++)
    result[i] =
        step(arithmetic, WR_OP_FDiv, cofactor(arithmetic, matrix, i / size, i % size), determinant);
}
