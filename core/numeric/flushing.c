// DenormFlushToZero: a result that is denormal must be zero, and an operand that is may be.
#include "core/numeric/families.h"

// The width of the float that an operation on floats gives; 0 for the other operations.
static unsigned float_result_width(const wr_arithmetic *arithmetic, wr_operation operation) {
  switch (operation) {
  case WR_OP_FConvert: return arithmetic->result_width;
  case WR_OP_FNegate:
  case WR_OP_FAdd:
  case WR_OP_FSub:
  case WR_OP_FMul:
  case WR_OP_FDiv:
  case WR_OP_FAbs:
  case WR_OP_FMin:
  case WR_OP_FMax:
  case WR_OP_FClamp:
  case WR_OP_NMin:
  case WR_OP_NMax:
  case WR_OP_NClamp:
  case WR_OP_Fract: return arithmetic->width;
  default: return 0;
  }
}

static bool is_below_normal(wr_scalar value, unsigned width) {
  return fabs(wr_float_decode(value.bits, width)) + wr_scalar_error(value, width) <
         wr_power_of_two(wr_float_format_of(width, 0).lowest_grain);
}

// It tries each choice of the denormal operands to flush.
static bool is_always_below_normal(wr_arithmetic arithmetic, wr_operation operation,
                                   const wr_scalar *operands, unsigned result_width) {
  unsigned count = wr_operation_operand_count(operation);
  arithmetic.mode |= WR_MODE_DENORM_PRESERVE;
  for (unsigned choice = 0; choice < 1U << count; choice++) {
    wr_scalar chosen[3];
    for (unsigned i = 0; i < count; i++) {
      // Regrouped with what made the operand, the operation might not exist.
      if (operands[i].flags & WR_SCALAR_COMPUTED && operands[i].history.roundings) return false;
      bool is_flushed = choice >> i & 1 && is_below_normal(operands[i], arithmetic.width);
      chosen[i] = is_flushed ? (wr_scalar){0} : operands[i];
    }
    if (!is_below_normal(wr_operate(&arithmetic, operation, chosen), result_width)) return false;
  }
  return true;
}

wr_scalar wr_operate_flushing(wr_arithmetic *arithmetic, wr_operation operation,
                              const wr_scalar *operands) {
  arithmetic->mode &= ~WR_MODE_DENORM_FLUSH;
  wr_scalar result = wr_operate(arithmetic, operation, operands);
  unsigned width = float_result_width(arithmetic, operation);
  if (width && wr_scalar_is_bounded(result) && !(arithmetic->mode & WR_MODE_RELAXED) &&
      is_always_below_normal(*arithmetic, operation, operands, width)) {
    // The history stays, for a later factor may be regrouped so that nothing is denormal.
    result.unknown = UINT64_C(1) << (width - 1);
    result.bits &= result.unknown;
    result.history.error = 0;
  }
  arithmetic->mode |= WR_MODE_DENORM_FLUSH;
  return result;
}
