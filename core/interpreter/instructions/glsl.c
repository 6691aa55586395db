// GLSL.std.450.
#include "core/interpreter/instructions/instructions.h"

static uint32_t component_count(const wr_machine *machine, const wr_op *op) {
  return wr_value_type(machine, op, 0)->scalar_count;
}

void wr_run_length(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = wr_vector_length(
      wr_arithmetic_for(machine, op), wr_value(machine, op, 0), component_count(machine, op));
}

void wr_run_distance(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) =
      wr_vector_distance(wr_arithmetic_for(machine, op), wr_value(machine, op, 0),
                         wr_value(machine, op, 1), component_count(machine, op));
}

void wr_run_normalize(wr_machine *machine, const wr_op *op) {
  wr_vector_normalize(wr_arithmetic_for(machine, op), wr_result(machine, op),
                      wr_value(machine, op, 0), op->count);
}

// OpenCL's has a fourth component, of zero.
void wr_run_cross(wr_machine *machine, const wr_op *op) {
  wr_result(machine, op)[op->count - 1] = (wr_scalar){0};
  wr_vector_cross(wr_arithmetic_for(machine, op), wr_result(machine, op), wr_value(machine, op, 0),
                  wr_value(machine, op, 1));
}

static void run_face_forward(wr_machine *machine, const wr_op *op) {
  wr_vector_face_forward(wr_arithmetic_for(machine, op), wr_result(machine, op),
                         wr_value(machine, op, 0), wr_value(machine, op, 1),
                         wr_value(machine, op, 2), op->count);
}

static void run_reflect(wr_machine *machine, const wr_op *op) {
  wr_vector_reflect(wr_arithmetic_for(machine, op), wr_result(machine, op),
                    wr_value(machine, op, 0), wr_value(machine, op, 1), op->count);
}

static void run_refract(wr_machine *machine, const wr_op *op) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  wr_scalar eta = *wr_value(machine, op, 2);
  arithmetic->width = (uint8_t)wr_value_type(machine, op, 2)->width;
  if (arithmetic->width != op->width) eta = wr_operate1(arithmetic, WR_OP_FConvert, eta);
  wr_vector_refract(wr_arithmetic_for(machine, op), wr_result(machine, op),
                    wr_value(machine, op, 0), wr_value(machine, op, 1), eta, op->count);
}

static wr_matrix square_operand(wr_machine *machine, const wr_op *op) {
  uint32_t size = wr_value_type(machine, op, 0)->length;
  return (wr_matrix){wr_value(machine, op, 0), size, size};
}

static void run_determinant(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) =
      wr_matrix_determinant(wr_arithmetic_for(machine, op), square_operand(machine, op));
}

static void run_inverse(wr_machine *machine, const wr_op *op) {
  wr_matrix_inverse(wr_arithmetic_for(machine, op), wr_result(machine, op),
                    square_operand(machine, op));
}

void wr_run_split(wr_machine *machine, const wr_op *op) {
  static const wr_operation second_operations[WR_OP_COUNT] = {
      [WR_OP_ModfFraction] = WR_OP_Trunc,
      [WR_OP_Fract] = WR_OP_Floor,
      [WR_OP_Sin] = WR_OP_Cos,
      [WR_OP_FrexpSignificand] = WR_OP_FrexpExponent,
  };
  bool into_struct = op->type->members && op->type->length == 2;
  const wr_type *second_type =
      into_struct ? op->type->members[1].type : wr_value_type(machine, op, 1)->element;
  uint32_t count = component_count(machine, op);
  if (count > WR_VECTOR_LIMIT || second_type->scalar_count != count)
    wr_run_unsupported(machine, op);
  wr_scalar *first = wr_result(machine, op), stored[WR_VECTOR_LIMIT];
  wr_scalar *second = into_struct ? first + count : stored;
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  arithmetic->result_width = (uint8_t)second_type->width;
  for (uint32_t i = 0; i < count; i++) {
    first[i] = wr_operate(arithmetic, op->variant, wr_value(machine, op, 0) + i);
    second[i] =
        wr_operate(arithmetic, second_operations[op->variant], wr_value(machine, op, 0) + i);
  }
  if (!into_struct) wr_store_with_effect(machine, op, 1, wr_op_operand_count(op), stored);
}

static void run_pack(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) =
      wr_vector_pack(wr_arithmetic_for(machine, op), op->variant, wr_value(machine, op, 0));
}

static void run_unpack(wr_machine *machine, const wr_op *op) {
  wr_vector_unpack(wr_arithmetic_for(machine, op), op->variant, wr_result(machine, op),
                   *wr_value(machine, op, 0));
}

#define GLSL_ROW(name, operand_count) WR_ROW(GLSLstd450##name, WR_COMPONENTWISE(name));
#define PACKING(name, packing) \
  WR_ROW(GLSLstd450Pack##name, run_pack, WR_PACKING_##packing); \
  WR_ROW(GLSLstd450Unpack##name, run_unpack, WR_PACKING_##packing)

wr_row wr_glsl_row(uint32_t opcode) {
  switch (opcode) {
    WR_GLSL_OPERATIONS(GLSL_ROW)
    WR_ROW(GLSLstd450Length, wr_run_length);
    WR_ROW(GLSLstd450Distance, wr_run_distance);
    WR_ROW(GLSLstd450Normalize, wr_run_normalize);
    WR_ROW(GLSLstd450Cross, wr_run_cross);
    WR_ROW(GLSLstd450FaceForward, run_face_forward);
    WR_ROW(GLSLstd450Reflect, run_reflect);
    WR_ROW(GLSLstd450Refract, run_refract);
    WR_ROW(GLSLstd450Determinant, run_determinant);
    WR_ROW(GLSLstd450MatrixInverse, run_inverse);
    WR_ROW(GLSLstd450Modf, wr_run_split, WR_OP_ModfFraction);
    WR_ROW(GLSLstd450ModfStruct, wr_run_split, WR_OP_ModfFraction);
    WR_ROW(GLSLstd450Frexp, wr_run_split, WR_OP_FrexpSignificand);
    WR_ROW(GLSLstd450FrexpStruct, wr_run_split, WR_OP_FrexpSignificand);
    PACKING(Snorm4x8, SNORM_4X8);
    PACKING(Unorm4x8, UNORM_4X8);
    PACKING(Snorm2x16, SNORM_2X16);
    PACKING(Unorm2x16, UNORM_2X16);
    PACKING(Half2x16, HALF_2X16);
    WR_ROW(GLSLstd450PackDouble2x32, wr_run_bitcast);
    WR_ROW(GLSLstd450UnpackDouble2x32, wr_run_bitcast);
    WR_ROW(GLSLstd450InterpolateAtCentroid, wr_run_interpolate);
    WR_ROW(GLSLstd450InterpolateAtSample, wr_run_interpolate);
    WR_ROW(GLSLstd450InterpolateAtOffset, wr_run_interpolate);
  default: return (wr_row){0};
  }
}
