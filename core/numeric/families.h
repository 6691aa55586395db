// The functions behind wr_operate, each for a family of operations. Private to core/numeric.
#pragma once

#include "core/numeric/real.h"

typedef wr_scalar wr_family(wr_arithmetic *arithmetic, wr_operation operation,
                            const wr_scalar *operands);

// integer.c: one unknown bit in an operand makes the whole result unknown.
wr_family wr_integer_arithmetic, wr_integer_division, wr_integer_comparison, wr_integer_choice,
    wr_integer_extended, wr_integer_narrow_product, wr_integer_counting,
    wr_integer_saturating_conversion;
// Fails where a result of IAdd, ISub, IMul, ShiftLeftLogical, SNegate or SAbs has wrapped although
// the mode promises otherwise.
void wr_integer_check_wrapping(wr_arithmetic *arithmetic, wr_operation operation,
                               const wr_scalar *operands, wr_scalar result);
// bits.c: each bit of the result is known if the bits that decide it are.
wr_family wr_bits_logic, wr_bits_shift, wr_bits_field, wr_bits_move, wr_bits_select;
// real.c
wr_family wr_float_arithmetic;
// flushing.c: wr_operate under WR_MODE_DENORM_FLUSH.
wr_family wr_operate_flushing;
// float.c
wr_family wr_float_comparison, wr_float_class;
// conversion.c
wr_family wr_float_to_integer, wr_float_from_integer, wr_float_to_float, wr_float_quantize,
    wr_float_scaling;

// Those from floats to a float of the same width.
typedef wr_real wr_real_family(const wr_float_format *format, wr_operation operation,
                               const wr_real *operands);
// float.c
wr_real_family wr_real_formula, wr_real_rounding, wr_real_choice, wr_real_sign;
// elementary.c
wr_real_family wr_real_elementary, wr_real_inherited, wr_real_power, wr_real_angle;

static inline __int128 wr_widen(wr_scalar value, unsigned width, bool is_signed) {
  return is_signed ? (__int128)wr_sign_extend(value.bits, width) : (__int128)value.bits;
}

static inline wr_scalar wr_undefined_result(const wr_arithmetic *arithmetic, unsigned width) {
  return arithmetic->mode & WR_MODE_FILL ? wr_scalar_of_bits(arithmetic->fill, width)
                                         : wr_scalar_undefined(width);
}

static inline void wr_arithmetic_fail(wr_arithmetic *arithmetic, wr_fault fault,
                                      const char *reason) {
  if (arithmetic->fault >= fault) return;
  arithmetic->fault = fault;
  arithmetic->fault_reason = reason;
}

// NoContraction fixes neither the order nor the fusing of the steps inside one instruction.
static inline wr_float_format wr_float_format_for_steps(const wr_float_format *format) {
  wr_float_format loose = *format;
  loose.mode &= ~(unsigned)WR_MODE_NO_CONTRACTION;
  return loose;
}
