// Operations that follow each bit, so that a result is as defined as it can be.
#include "core/numeric/families.h"

// The unknown bits are uncertain if any operand is.
static wr_scalar assemble(uint64_t bits, uint64_t unknown, unsigned width,
                          const wr_scalar *operands, size_t count) {
  wr_scalar result = wr_scalar_derive(bits, width, operands, count);
  result.unknown &= unknown;
  if (!result.unknown) result.flags = 0;
  return result;
}

// A bit that is known to be 0 in either operand decides the result.
static uint64_t unknown_after_and(uint64_t a, uint64_t a_unknown, uint64_t b, uint64_t b_unknown) {
  return (a_unknown | b_unknown) & (a | a_unknown) & (b | b_unknown);
}

wr_scalar wr_bits_logic(wr_arithmetic *arithmetic, wr_operation operation,
                        const wr_scalar *operands) {
  unsigned count = wr_operation_operand_count(operation);
  wr_scalar a = operands[0], b = operands[count > 1], c = operands[count - 1];
  uint64_t bits, unknown = a.unknown | b.unknown;
  switch (operation) {
  case WR_OP_BitwiseAnd:
  case WR_OP_LogicalAnd:
    bits = a.bits & b.bits;
    unknown = unknown_after_and(a.bits, a.unknown, b.bits, b.unknown);
    break;
  case WR_OP_BitwiseOr:
  case WR_OP_LogicalOr:
    bits = a.bits | b.bits;
    unknown = unknown_after_and(~a.bits, a.unknown, ~b.bits, b.unknown);
    break;
  case WR_OP_BitSelect:
    bits = (a.bits & ~c.bits) | (b.bits & c.bits);
    unknown = (a.unknown & ~c.bits) | (b.unknown & c.bits) | c.unknown;
    break;
  case WR_OP_BitwiseXor:
  case WR_OP_LogicalNotEqual: bits = a.bits ^ b.bits; break;
  case WR_OP_LogicalEqual: bits = ~(a.bits ^ b.bits); break;
  default: bits = ~a.bits; break;
  }
  bool is_logical = operation >= WR_OP_LogicalEqual && operation <= WR_OP_LogicalNot;
  return assemble(bits, unknown, is_logical ? 1 : arithmetic->width, operands, count);
}

static uint64_t shift(wr_operation operation, uint64_t bits, unsigned count, unsigned width) {
  switch (operation) {
  case WR_OP_ShiftLeftLogical: return bits << count;
  case WR_OP_ShiftRightLogical: return bits >> count;
  case WR_OP_ShiftRightArithmetic: return (uint64_t)(wr_sign_extend(bits, width) >> count);
  default: return count ? bits << count | bits >> (width - count) : bits;
  }
}

wr_scalar wr_bits_shift(wr_arithmetic *arithmetic, wr_operation operation,
                        const wr_scalar *operands) {
  unsigned width = arithmetic->width, count = (unsigned)(operands[1].bits % width);
  uint64_t bits = shift(operation, operands[0].bits, count, width);
  if (operands[1].unknown) return wr_scalar_derive(bits, width, operands, 2);
  if (operation != WR_OP_Rotate && operands[1].bits >= width)
    return wr_undefined_result(arithmetic, width);
  wr_scalar result =
      assemble(bits, shift(operation, operands[0].unknown, count, width), width, operands, 1);
  wr_integer_check_wrapping(arithmetic, operation, operands, result);
  return result;
}

wr_scalar wr_bits_field(wr_arithmetic *arithmetic, wr_operation operation,
                        const wr_scalar *operands) {
  unsigned width = arithmetic->width, operand_count = wr_operation_operand_count(operation);
  wr_scalar offset = operands[operand_count - 2], count = operands[operand_count - 1];
  if (offset.unknown || count.unknown) return wr_scalar_derive(0, width, operands, operand_count);
  if (offset.bits > width || count.bits > width - offset.bits)
    return wr_undefined_result(arithmetic, width);
  if (!count.bits) return operation == WR_OP_BitFieldInsert ? operands[0] : (wr_scalar){0};
  if (operation == WR_OP_BitFieldInsert)
    return wr_scalar_insert(operands[0], operands[1], offset.bits, count.bits);
  wr_scalar field = wr_scalar_extract(operands[0], offset.bits, count.bits);
  if (operation == WR_OP_BitFieldUExtract) return field;
  return assemble(wr_sign_extend(field.bits, count.bits), wr_sign_extend(field.unknown, count.bits),
                  width, &field, 1);
}

static uint64_t reverse(uint64_t bits, unsigned width) {
  uint64_t reversed = 0;
  for (unsigned i = 0; i < width; i++) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

wr_scalar wr_bits_move(wr_arithmetic *arithmetic, wr_operation operation,
                       const wr_scalar *operands) {
  unsigned width = arithmetic->width;
  wr_scalar a = operands[0];
  if (operation == WR_OP_Identity) return a;
  if (operation == WR_OP_BitReverse)
    return assemble(reverse(a.bits, width), reverse(a.unknown, width), width, operands, 1);
  if (arithmetic->mode & WR_MODE_SATURATE)
    return wr_integer_saturating_conversion(arithmetic, operation, operands);
  if (operation == WR_OP_UConvert) return wr_scalar_extract(a, 0, arithmetic->result_width);
  return assemble(wr_sign_extend(a.bits, width), wr_sign_extend(a.unknown, width),
                  arithmetic->result_width, operands, 1);
}

wr_scalar wr_bits_select(wr_arithmetic *arithmetic, wr_operation operation,
                         const wr_scalar *operands) {
  (void)operation;
  wr_scalar chosen = operands[operands[0].bits ? 1 : 2];
  if (!operands[0].unknown) return chosen;
  return wr_scalar_derive(chosen.bits, arithmetic->width, operands, 1);
}
