// The core instructions that compute. core/numeric has their meaning; here are only their shapes,
// and short cuts for integers that are wholly known.
#include "core/interpreter/instructions/instructions.h"

void wr_run_componentwise(wr_machine *machine, const wr_op *op) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  uint32_t operand_count = wr_operation_operand_count(op->variant);
  wr_scalar *registers = machine->registers;
  if (op->variant == WR_OP_Ldexp)
    arithmetic->second_width = (uint8_t)wr_value_type(machine, op, 1)->width;
  for (uint32_t i = 0; i < op->count; i++) {
    wr_scalar operands[WR_COUNT_OF(op->slots)];
    for (uint32_t k = 0; k < operand_count; k++)
      operands[k] = registers[op->slots[k] + (op->broadcast >> k & 1 ? 0 : i)];
    registers[op->result + i] = wr_operate(arithmetic, op->variant, operands);
  }
}

// X(OPERATION, WHEN IT APPLIES, RESULT) on the operands a and b.
// clang-format off
#define SHORT_CUTS(X) \
  X(IAdd, true, a + b) X(ISub, true, a - b) X(IMul, true, a * b) \
  X(UDiv, b, a / b) X(UMod, b, a % b) \
  X(BitwiseAnd, true, a & b) X(BitwiseOr, true, a | b) X(BitwiseXor, true, a ^ b) \
  X(ShiftLeftLogical, b < op->width, a << b) X(ShiftRightLogical, b < op->width, a >> b) \
  X(LogicalAnd, true, a & b) X(LogicalOr, true, a | b) \
  X(IEqual, true, a == b) X(INotEqual, true, a != b) \
  X(ULessThan, true, a < b) X(ULessThanEqual, true, a <= b) \
  X(UGreaterThan, true, a > b) X(UGreaterThanEqual, true, a >= b) \
  X(SLessThan, true, SIGNED(a) < SIGNED(b)) X(SLessThanEqual, true, SIGNED(a) <= SIGNED(b)) \
  X(SGreaterThan, true, SIGNED(a) > SIGNED(b)) X(SGreaterThanEqual, true, SIGNED(a) >= SIGNED(b))
// clang-format on
#define SIGNED(bits) wr_sign_extend(bits, op->width)

#define DEFINE_SHORT_CUT(name, applies, value) \
  static void run_##name(wr_machine *machine, const wr_op *op) { \
    const wr_scalar *first = &machine->registers[op->slots[0]]; \
    const wr_scalar *second = &machine->registers[op->slots[1]]; \
    uint64_t a = first->bits, b = second->bits; \
    if (!(first->unknown | second->unknown) && (applies)) \
      machine->registers[op->result] = wr_scalar_of_bits(value, op->width); \
    else \
      wr_run_componentwise(machine, op); \
  }
SHORT_CUTS(DEFINE_SHORT_CUT)

static uint16_t wrapping_mode(const wr_program *program, const wr_op *op) {
  uint32_t id = op->instruction->result;
  bool as_signed = wr_program_decorates(program, id, SpvDecorationNoSignedWrap);
  bool as_unsigned = wr_program_decorates(program, id, SpvDecorationNoUnsignedWrap);
  return (as_signed ? WR_MODE_NO_SIGNED_WRAP : 0) | (as_unsigned ? WR_MODE_NO_UNSIGNED_WRAP : 0);
}

void wr_prepare_componentwise(wr_program *program, wr_op *op) {
#define SHORT_CUT_ROW(name, applies, value) [WR_OP_##name] = run_##name,
  static wr_handler *const short_cuts[WR_OP_COUNT] = {SHORT_CUTS(SHORT_CUT_ROW)};
  uint16_t wrapping = wrapping_mode(program, op);
  op->mode |= wrapping;
  if (op->count == 1 && !wrapping && short_cuts[op->variant]) op->run = short_cuts[op->variant];
  for (uint32_t i = 0; i < wr_operation_operand_count(op->variant); i++) {
    const wr_type *type = wr_op_operand_type(program, op, i);
    if (type->scalar_count == 1) op->broadcast |= 1 << i;
    if (type->is_unsupported || (type->scalar_count != 1 && type->scalar_count != op->count))
      op->run = wr_run_unsupported;
  }
  if (op->run != wr_run_unsupported &&
      (op->type->encoding || wr_op_operand_type(program, op, 0)->encoding))
    op->run = wr_run_encoded;
}

void wr_run_relax(wr_machine *machine, const wr_op *op) {
  wr_scalar *result = wr_result(machine, op);
  for (uint32_t i = 0; i < op->count; i++) result[i] = wr_scalar_relax(result[i]);
}

// The variant is the second member's operation.
static void run_two_results(wr_machine *machine, const wr_op *op) {
  wr_operation low = op->variant == WR_OP_Carry    ? WR_OP_IAdd
                     : op->variant == WR_OP_Borrow ? WR_OP_ISub
                                                   : WR_OP_IMul;
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  const wr_scalar *a = wr_value(machine, op, 0), *b = wr_value(machine, op, 1);
  for (uint32_t i = 0, count = op->count / 2; i < count; i++) {
    wr_result(machine, op)[i] = wr_operate2(arithmetic, low, a[i], b[i]);
    wr_result(machine, op)[count + i] = wr_operate2(arithmetic, op->variant, a[i], b[i]);
  }
}

static void run_any_or_all(wr_machine *machine, const wr_op *op) {
  const wr_scalar *vector = wr_value(machine, op, 0);
  wr_scalar result = vector[0];
  for (uint32_t i = 1; i < wr_value_type(machine, op, 0)->scalar_count; i++)
    result = wr_operate2(wr_arithmetic_for(machine, op), op->variant, result, vector[i]);
  *wr_result(machine, op) = result;
}

static void run_dot(wr_machine *machine, const wr_op *op) {
  if (op->type->encoding) {
    wr_run_encoded_dot(machine, op);
    return;
  }
  *wr_result(machine, op) =
      wr_vector_dot(wr_arithmetic_for(machine, op), wr_value(machine, op, 0),
                    wr_value(machine, op, 1), wr_value_type(machine, op, 0)->scalar_count);
}

enum { FIRST_SIGNED = 1, SECOND_SIGNED = 2, ACCUMULATES = 4 };

static void run_integer_dot(wr_machine *machine, const wr_op *op) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  const wr_scalar *a = wr_value(machine, op, 0), *b = wr_value(machine, op, 1);
  uint32_t count = wr_value_type(machine, op, 0)->scalar_count;
  wr_scalar bytes[2][4];
  if (count == 1) {
    for (uint32_t i = 0; i < 4; i++) {
      bytes[0][i] = wr_scalar_extract(*a, 8 * i, 8);
      bytes[1][i] = wr_scalar_extract(*b, 8 * i, 8);
    }
    a = bytes[0], b = bytes[1], count = 4, arithmetic->width = 8;
  }
  *wr_result(machine, op) = wr_vector_integer_dot(
      arithmetic, a, op->variant & FIRST_SIGNED, b, op->variant & SECOND_SIGNED, count,
      op->variant & ACCUMULATES ? wr_value(machine, op, 2) : NULL);
}

enum { FIRST_IS_ROW = 1, SECOND_IS_ROW = 2 };

static wr_matrix matrix_operand(wr_machine *machine, const wr_op *op, uint32_t index) {
  const wr_type *type = wr_value_type(machine, op, index);
  const wr_scalar *items = wr_value(machine, op, index);
  if (type->opcode == SpvOpTypeMatrix)
    return (wr_matrix){items, type->element->length, type->length};
  return op->variant >> index & 1 ? (wr_matrix){items, 1, type->length}
                                  : (wr_matrix){items, type->length, 1};
}

static void run_matrix_product(wr_machine *machine, const wr_op *op) {
  wr_matrix_multiply(wr_arithmetic_for(machine, op), wr_result(machine, op),
                     matrix_operand(machine, op, 0), matrix_operand(machine, op, 1));
}

wr_row wr_arithmetic_row(uint32_t opcode) {
#define CORE_ROW(name, operand_count) WR_ROW(SpvOp##name, WR_COMPONENTWISE(name));
  switch (opcode) {
    WR_CORE_OPERATIONS(CORE_ROW)
    WR_ROW(SpvOpVectorTimesScalar, WR_COMPONENTWISE(FMul));
    WR_ROW(SpvOpMatrixTimesScalar, WR_COMPONENTWISE(FMul));
    WR_ROW(SpvOpFmaKHR, WR_COMPONENTWISE(FusedMultiplyAdd));
    WR_ROW(SpvOpIAddCarry, run_two_results, WR_OP_Carry);
    WR_ROW(SpvOpISubBorrow, run_two_results, WR_OP_Borrow);
    WR_ROW(SpvOpUMulExtended, run_two_results, WR_OP_UMulHigh);
    WR_ROW(SpvOpSMulExtended, run_two_results, WR_OP_SMulHigh);
    WR_ROW(SpvOpAny, run_any_or_all, WR_OP_LogicalOr);
    WR_ROW(SpvOpAll, run_any_or_all, WR_OP_LogicalAnd);
    WR_ROW(SpvOpDot, run_dot);
    WR_ROW(SpvOpFDot2MixAcc32VALVE, wr_run_mixed_dot);
    WR_ROW(SpvOpFDot2MixAcc16VALVE, wr_run_mixed_dot);
    WR_ROW(SpvOpFDot4MixAcc32VALVE, wr_run_mixed_dot);
    WR_ROW(SpvOpUDot, run_integer_dot, 0);
    WR_ROW(SpvOpSDot, run_integer_dot, FIRST_SIGNED | SECOND_SIGNED);
    WR_ROW(SpvOpSUDot, run_integer_dot, FIRST_SIGNED);
    WR_ROW(SpvOpUDotAccSat, run_integer_dot, ACCUMULATES);
    WR_ROW(SpvOpSDotAccSat, run_integer_dot, FIRST_SIGNED | SECOND_SIGNED | ACCUMULATES);
    WR_ROW(SpvOpSUDotAccSat, run_integer_dot, FIRST_SIGNED | ACCUMULATES);
    WR_ROW(SpvOpMatrixTimesMatrix, run_matrix_product);
    WR_ROW(SpvOpMatrixTimesVector, run_matrix_product);
    WR_ROW(SpvOpVectorTimesMatrix, run_matrix_product, FIRST_IS_ROW);
    WR_ROW(SpvOpOuterProduct, run_matrix_product, SECOND_IS_ROW);
  default: return (wr_row){0};
  }
}
