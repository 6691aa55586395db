// OpenCL.std.
#include <spirv/unified1/OpenCL.std.h>

#include "core/interpreter/instructions/instructions.h"

// vloadn and vstoren. The variant is the operand that is the offset; the pointer follows it.
static void run_vector_access(wr_machine *machine, const wr_op *op) {
  bool stores = op->variant;
  const wr_type *pointer_type = wr_value_type(machine, op, op->variant + 1);
  const wr_type *scalar = pointer_type->element;
  uint32_t count = stores ? wr_value_type(machine, op, 0)->scalar_count : op->count;
  uint64_t size = scalar->size[pointer_type->layout];
  uint64_t index = wr_known(machine, wr_value(machine, op, op->variant), "an offset that is");
  if (scalar->scalar_count != 1) wr_run_unsupported(machine, op);
  wr_scalar pointer = *wr_value(machine, op, op->variant + 1);
  pointer.bits = wr_pointer_advance(pointer.bits, (int64_t)index, size * count);
  for (uint32_t i = 0; i < count; i++) {
    if (stores)
      wr_store(machine, &pointer, pointer_type->layout, scalar, wr_value(machine, op, 0) + i,
               WR_ACCESS_WRITE);
    else
      wr_load(machine, &pointer, pointer_type->layout, scalar, wr_result(machine, op) + i,
              WR_ACCESS_READ);
    pointer.bits = wr_pointer_advance(pointer.bits, 1, size);
  }
}

// A vector's components choose by their top bit, and a scalar by any bit.
static void run_select(wr_machine *machine, const wr_op *op) {
  for (uint32_t i = 0; i < op->count; i++) {
    wr_scalar choice = wr_value(machine, op, 2)[i];
    choice = op->count > 1 ? wr_scalar_extract(choice, op->width - 1U, 1)
                           : wr_scalar_derive(choice.bits != 0, 1, &choice, 1);
    wr_result(machine, op)[i] =
        wr_operate3(wr_arithmetic_for(machine, op), WR_OP_Select, choice,
                    wr_value(machine, op, 1)[i], wr_value(machine, op, 0)[i]);
  }
}

// The variant is the number of source vectors, which the mask follows.
static void run_shuffle(wr_machine *machine, const wr_op *op) {
  uint32_t length = wr_value_type(machine, op, 0)->scalar_count;
  for (uint32_t i = 0; length && i < op->count; i++) {
    uint64_t index = wr_known(machine, wr_value(machine, op, op->variant) + i, "an index that is") %
                     (length * op->variant);
    wr_result(machine, op)[i] = wr_value(machine, op, (uint32_t)index / length)[index % length];
  }
}

// The two halves' bits side by side, whatever their signs.
static void run_upsample(wr_machine *machine, const wr_op *op) {
  for (uint32_t i = 0; i < op->count; i++) {
    wr_scalar halves[] = {wr_value(machine, op, 0)[i], wr_value(machine, op, 1)[i]};
    wr_result(machine, op)[i] =
        wr_scalar_derive(halves[0].bits << op->width | halves[1].bits, op->type->width, halves, 2);
  }
}

static void prepare_upsample(wr_program *program, wr_op *op) {
  if (2 * op->width != op->type->width ||
      wr_op_operand_type(program, op, 0)->scalar_count != op->count ||
      wr_op_operand_type(program, op, 1)->scalar_count != op->count)
    op->run = wr_run_unsupported;
}

#define OPENCL_ROW(name, operation) WR_ROW(OpenCLstd_##name, WR_COMPONENTWISE(operation));

wr_row wr_opencl_row(uint32_t opcode) {
  switch (opcode) {
    WR_OPENCL_OPERATIONS(OPENCL_ROW)
    WR_ROW(OpenCLstd_Length, wr_run_length);
    WR_ROW(OpenCLstd_Distance, wr_run_distance);
    WR_ROW(OpenCLstd_Normalize, wr_run_normalize);
    WR_ROW(OpenCLstd_Cross, wr_run_cross);
    WR_ROW(OpenCLstd_Modf, wr_run_split, WR_OP_ModfFraction);
    WR_ROW(OpenCLstd_Frexp, wr_run_split, WR_OP_FrexpSignificand);
    WR_ROW(OpenCLstd_Fract, wr_run_split, WR_OP_Fract);
    WR_ROW(OpenCLstd_Sincos, wr_run_split, WR_OP_Sin);
    WR_ROW(OpenCLstd_Vloadn, run_vector_access, 0);
    WR_ROW(OpenCLstd_Vstoren, run_vector_access, 1);
    WR_ROW(OpenCLstd_Select, run_select);
    WR_ROW(OpenCLstd_Shuffle, run_shuffle, 1);
    WR_ROW(OpenCLstd_Shuffle2, run_shuffle, 2);
    WR_ROW(OpenCLstd_S_Upsample, run_upsample, 0, prepare_upsample);
    WR_ROW(OpenCLstd_U_Upsample, run_upsample, 0, prepare_upsample);
    WR_ROW(OpenCLstd_Printf, wr_run_effect);
    WR_ROW(OpenCLstd_Prefetch, wr_run_nothing);
  default: return (wr_row){0};
  }
}
