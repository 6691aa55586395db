// Instructions on bfloat16 and the 8-bit floats. They compute in single precision.
#include <math.h>

#include "core/interpreter/instructions/instructions.h"

static wr_scalar encoded_component(wr_machine *machine, const wr_op *op, uint32_t component) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  wr_scalar operands[WR_COUNT_OF(op->slots)];
  for (uint32_t k = 0; k < wr_operation_operand_count(op->variant); k++) {
    wr_encoding encoding = wr_value_type(machine, op, k)->encoding;
    operands[k] = wr_value(machine, op, k)[op->broadcast >> k & 1 ? 0 : component];
    if (encoding) operands[k] = wr_encoded_widen(operands[k], encoding);
  }
  if (wr_value_type(machine, op, 0)->encoding) arithmetic->width = 32;
  if (!op->type->encoding) return wr_operate(arithmetic, op->variant, operands);
  arithmetic->result_width = 32;
  arithmetic->mode &= WR_MODE_FILL;
  return wr_encoded_narrow(wr_operate(arithmetic, op->variant, operands), op->type->encoding,
                           op->mode);
}

void wr_run_encoded(wr_machine *machine, const wr_op *op) {
  for (uint32_t i = 0; i < op->count; i++)
    wr_result(machine, op)[i] = encoded_component(machine, op, i);
}

// Every product and every partial sum may be rounded to a bfloat16.
void wr_run_encoded_dot(wr_machine *machine, const wr_op *op) {
  uint32_t count = wr_value_type(machine, op, 0)->scalar_count;
  wr_scalar a[WR_VECTOR_LIMIT], b[WR_VECTOR_LIMIT];
  double magnitude = 0;
  if (count > WR_VECTOR_LIMIT || op->type->encoding != WR_ENCODING_BFLOAT16)
    wr_run_unsupported(machine, op);
  for (uint32_t i = 0; i < count; i++) {
    a[i] = wr_encoded_widen(wr_value(machine, op, 0)[i], op->type->encoding);
    b[i] = wr_encoded_widen(wr_value(machine, op, 1)[i], op->type->encoding);
    magnitude += fabs(wr_float_decode(a[i].bits, 32) * wr_float_decode(b[i].bits, 32));
  }
  wr_scalar sum = wr_vector_dot(&(wr_arithmetic){.width = 32}, a, b, count);
  double error = wr_scalar_error(sum, 32);
  if (isfinite(error))
    sum = wr_scalar_approximate(wr_float_decode(sum.bits, 32),
                                error + count * 0x1.2p-7 * (magnitude + error), 32);
  *wr_result(machine, op) = wr_encoded_narrow(sum, op->type->encoding, 0);
}

wr_scalar wr_convert_float(wr_scalar value, const wr_type *from, uint32_t width) {
  wr_arithmetic conversion = {from->encoding ? 32 : (uint8_t)from->width, (uint8_t)width};
  if (from->encoding) value = wr_encoded_widen(value, from->encoding);
  return conversion.width == width ? value : wr_operate1(&conversion, WR_OP_FConvert, value);
}

void wr_run_mixed_dot(wr_machine *machine, const wr_op *op) {
  uint32_t width = op->type->width;
  wr_scalar sum = *wr_value(machine, op, 2);
  if (op->type->encoding) wr_run_unsupported(machine, op);
  for (uint32_t i = 0; i < wr_value_type(machine, op, 0)->scalar_count; i++)
    sum = wr_operate3(
        &(wr_arithmetic){.width = (uint8_t)width, .mode = op->mode & WR_MODE_RELAXED}, WR_OP_Fma,
        wr_convert_float(wr_value(machine, op, 0)[i], wr_value_type(machine, op, 0), width),
        wr_convert_float(wr_value(machine, op, 1)[i], wr_value_type(machine, op, 1), width), sum);
  *wr_result(machine, op) = sum;
}
