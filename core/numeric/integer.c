// Integer operations whose every result bit may depend on every operand bit.
#include "core/base/arena.h"
#include "core/numeric/families.h"

// Wide enough for any product but that of two unsigned 64-bit values.
typedef __int128 wide;

static wr_scalar derive(uint64_t bits, unsigned width, wr_operation operation,
                        const wr_scalar *operands) {
  return wr_scalar_derive(bits, width, operands, wr_operation_operand_count(operation));
}

// Every integer operation that cares about signs says so by its first letter.
static bool is_signed_operation(wr_operation operation) {
  return wr_operation_name(operation)[0] == 'S';
}

static uint64_t saturate(wide value, unsigned width, bool is_signed) {
  wide highest = wr_width_mask(width) >> is_signed, lowest = is_signed ? -highest - 1 : 0;
  return (uint64_t)WR_MAX(lowest, WR_MIN(value, highest));
}

static bool has_wrapped(wr_operation operation, const wr_scalar *operands, wr_scalar result,
                        unsigned width, bool is_signed) {
  wr_scalar second = operands[wr_operation_operand_count(operation) > 1];
  wide a = wr_widen(operands[0], width, is_signed), b = wr_widen(second, width, is_signed);
  wide given = wr_widen(result, width, is_signed), product = 0;
  if (operands[0].unknown || second.unknown) return false;
  switch (operation) {
  case WR_OP_IAdd: return given != a + b;
  case WR_OP_ISub: return given != a - b;
  case WR_OP_IMul: return __builtin_mul_overflow(a, b, &product) || given != product;
  case WR_OP_ShiftLeftLogical: return given >> second.bits != a;
  case WR_OP_SNegate:
  case WR_OP_SAbs: return a < 0 && given < 0;
  default: return false;
  }
}

void wr_integer_check_wrapping(wr_arithmetic *arithmetic, wr_operation operation,
                               const wr_scalar *operands, wr_scalar result) {
  unsigned width = arithmetic->width, mode = arithmetic->mode;
  if (mode & WR_MODE_NO_SIGNED_WRAP && has_wrapped(operation, operands, result, width, true))
    wr_arithmetic_fail(arithmetic, WR_FAULT_UNDEFINED_BEHAVIOR, "an overflow under NoSignedWrap");
  if (mode & WR_MODE_NO_UNSIGNED_WRAP && has_wrapped(operation, operands, result, width, false))
    wr_arithmetic_fail(arithmetic, WR_FAULT_UNDEFINED_BEHAVIOR, "an overflow under NoUnsignedWrap");
}

wr_scalar wr_integer_arithmetic(wr_arithmetic *arithmetic, wr_operation operation,
                                const wr_scalar *operands) {
  uint64_t a = operands[0].bits, result;
  bool is_negative = wr_sign_extend(a, arithmetic->width) < 0;
  switch (operation) {
  case WR_OP_IAdd: result = a + operands[1].bits; break;
  case WR_OP_ISub: result = a - operands[1].bits; break;
  case WR_OP_IMul: result = a * operands[1].bits; break;
  case WR_OP_IMad: result = a * operands[1].bits + operands[2].bits; break;
  case WR_OP_SAbs: result = is_negative ? -a : a; break;
  case WR_OP_SSign: result = is_negative ? UINT64_MAX : a != 0; break;
  default: result = -a; break;
  }
  wr_scalar wrapped = derive(result, arithmetic->width, operation, operands);
  wr_integer_check_wrapping(arithmetic, operation, operands, wrapped);
  return wrapped;
}

// OpenCL leaves the product of factors beyond 24 bits to the implementation.
wr_scalar wr_integer_narrow_product(wr_arithmetic *arithmetic, wr_operation operation,
                                    const wr_scalar *operands) {
  enum { FACTOR_WIDTH = 24 };
  bool is_signed = is_signed_operation(operation);
  for (size_t i = 0; i < 2; i++) {
    wide factor = wr_widen(operands[i], arithmetic->width, is_signed);
    if (!operands[i].unknown && saturate(factor, FACTOR_WIDTH, is_signed) != (uint64_t)factor)
      return wr_undefined_result(arithmetic, arithmetic->width);
  }
  bool adds = wr_operation_operand_count(operation) > 2;
  return wr_integer_arithmetic(arithmetic, adds ? WR_OP_IMad : WR_OP_IMul, operands);
}

static bool may_equal(wr_scalar value, uint64_t bits) {
  return !((value.bits ^ bits) & ~value.unknown);
}

static bool division_fails(wr_arithmetic *arithmetic, bool is_signed, wr_scalar dividend,
                           wr_scalar divisor) {
  uint64_t all = wr_width_mask(arithmetic->width);
  bool by_zero = may_equal(divisor, 0);
  if (!by_zero && !(is_signed && may_equal(divisor, all) && may_equal(dividend, all / 2 + 1)))
    return false;
  bool uncertain =
      wr_scalar_is_uncertain(divisor) || (!by_zero && wr_scalar_is_uncertain(dividend));
  wr_arithmetic_fail(arithmetic, uncertain ? WR_FAULT_UNCERTAIN : WR_FAULT_UNDEFINED_BEHAVIOR,
                     divisor.unknown ? "division by a value that is not defined"
                     : by_zero       ? "division by zero"
                                     : "division of the lowest integer by -1");
  return true;
}

wr_scalar wr_integer_division(wr_arithmetic *arithmetic, wr_operation operation,
                              const wr_scalar *operands) {
  unsigned width = arithmetic->width;
  bool is_signed = is_signed_operation(operation);
  if (division_fails(arithmetic, is_signed, operands[0], operands[1]))
    return arithmetic->fault == WR_FAULT_UNCERTAIN ? wr_scalar_uncertain(0, width)
                                                   : wr_scalar_undefined(width);
  uint64_t a = operands[0].bits, b = operands[1].bits;
  if (!is_signed)
    return derive(operation == WR_OP_UDiv ? a / b : a % b, width, operation, operands);
  int64_t dividend = wr_sign_extend(a, width), divisor = wr_sign_extend(b, width);
  if (operation == WR_OP_SDiv) return derive(dividend / divisor, width, operation, operands);
  if ((arithmetic->mode & WR_MODE_DEVICE) && (dividend < 0 || divisor < 0))
    return wr_undefined_result(arithmetic, width);
  int64_t remainder = dividend % divisor;
  if (operation == WR_OP_SMod && remainder && (remainder < 0) != (divisor < 0))
    remainder += divisor;
  return derive(remainder, width, operation, operands);
}

wr_scalar wr_integer_comparison(wr_arithmetic *arithmetic, wr_operation operation,
                                const wr_scalar *operands) {
  bool is_signed = is_signed_operation(operation), result;
  wide a = wr_widen(operands[0], arithmetic->width, is_signed);
  wide b = wr_widen(operands[1], arithmetic->width, is_signed);
  switch (operation) {
  case WR_OP_IEqual: result = a == b; break;
  case WR_OP_INotEqual: result = a != b; break;
  case WR_OP_UGreaterThan:
  case WR_OP_SGreaterThan: result = a > b; break;
  case WR_OP_UGreaterThanEqual:
  case WR_OP_SGreaterThanEqual: result = a >= b; break;
  case WR_OP_ULessThan:
  case WR_OP_SLessThan: result = a < b; break;
  default: result = a <= b; break;
  }
  return derive(result, 1, operation, operands);
}

wr_scalar wr_integer_choice(wr_arithmetic *arithmetic, wr_operation operation,
                            const wr_scalar *operands) {
  unsigned width = arithmetic->width;
  bool is_signed = is_signed_operation(operation);
  wide a = wr_widen(operands[0], width, is_signed), b = wr_widen(operands[1], width, is_signed);
  wide result = operation == WR_OP_UMin || operation == WR_OP_SMin ? WR_MIN(a, b) : WR_MAX(a, b);
  if (operation == WR_OP_UClamp || operation == WR_OP_SClamp) {
    wide highest = wr_widen(operands[2], width, is_signed);
    if (b > highest && !operands[1].unknown && !operands[2].unknown)
      return wr_undefined_result(arithmetic, width);
    result = WR_MIN(result, highest);
  }
  return derive((uint64_t)result, width, operation, operands);
}

wr_scalar wr_integer_extended(wr_arithmetic *arithmetic, wr_operation operation,
                              const wr_scalar *operands) {
  unsigned width = arithmetic->width;
  bool is_signed = is_signed_operation(operation);
  wide a = wr_widen(operands[0], width, is_signed), b = wr_widen(operands[1], width, is_signed),
       result;
  bool adds = wr_operation_operand_count(operation) > 2;
  wide addend = adds ? wr_widen(operands[2], width, is_signed) : 0;
  unsigned __int128 product = (unsigned __int128)a * (unsigned __int128)b;
  switch (operation) {
  case WR_OP_Carry: result = (a + b) >> width; break;
  case WR_OP_Borrow: result = a < b; break;
  case WR_OP_UMulHigh:
  case WR_OP_UMadHigh: result = (wide)(product >> width) + addend; break;
  case WR_OP_SMulHigh:
  case WR_OP_SMadHigh: result = ((wide)product >> width) + addend; break;
  case WR_OP_UMadSat: result = (wide)WR_MIN(product + addend, wr_width_mask(width)); break;
  case WR_OP_SMadSat: result = saturate((wide)product + addend, width, true); break;
  case WR_OP_UAddSat:
  case WR_OP_SAddSat: result = saturate(a + b, width, is_signed); break;
  case WR_OP_USubSat:
  case WR_OP_SSubSat: result = saturate(a - b, width, is_signed); break;
  case WR_OP_UAbsDiff:
  case WR_OP_SAbsDiff: result = a > b ? a - b : b - a; break;
  case WR_OP_UHalfAdd:
  case WR_OP_SHalfAdd: result = (a + b) >> 1; break;
  default: result = (a + b + 1) >> 1; break;
  }
  return derive((uint64_t)result, width, operation, operands);
}

// -1 for zero.
static int highest_bit(uint64_t bits) { return bits ? 63 - __builtin_clzll(bits) : -1; }

wr_scalar wr_integer_counting(wr_arithmetic *arithmetic, wr_operation operation,
                              const wr_scalar *operands) {
  int width = arithmetic->width, result;
  uint64_t a = operands[0].bits;
  int64_t extended = wr_sign_extend(a, width);
  switch (operation) {
  case WR_OP_FindILsb: result = highest_bit(a & -a); break;
  case WR_OP_FindUMsb: result = highest_bit(a); break;
  case WR_OP_FindSMsb: result = highest_bit(extended < 0 ? ~extended : extended); break;
  case WR_OP_CountLeadingZeros: result = width - 1 - highest_bit(a); break;
  case WR_OP_CountTrailingZeros: result = a ? highest_bit(a & -a) : width; break;
  default:
    result = __builtin_popcountll(a);
    if (arithmetic->result_width) width = arithmetic->result_width;
    break;
  }
  return derive((uint64_t)result, width, operation, operands);
}

wr_scalar wr_integer_saturating_conversion(wr_arithmetic *arithmetic, wr_operation operation,
                                           const wr_scalar *operands) {
  bool from_signed = operation == WR_OP_SatConvertSToU || operation == WR_OP_SConvert;
  bool to_signed = operation == WR_OP_SatConvertUToS || operation == WR_OP_SConvert;
  wide value = wr_widen(operands[0], arithmetic->width, from_signed);
  unsigned width = arithmetic->result_width;
  return derive(saturate(value, width, to_signed), width, operation, operands);
}
