// Operations that are not component-wise: products of vectors and matrices, reductions, and those
// with two results.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

// Rules look for constants, and for choices between them.
static wr_words operands_of(wr_gen *gen, wr_words types) {
  if (gen->mode.constant || !WR_HAS(gen, CHAINS) || wr_gen_chance(gen, 60))
    return wr_gen_values(gen, types);
  wr_words operands = {0};
  WR_FOREACH(type, &types) {
    uint32_t choice = wr_gen_chance(gen, 40) ? wr_gen_selection(gen, *type, true) : 0;
    WR_PUSH(gen->arena, &operands, choice ? choice : wr_gen_constant(gen, *type));
  }
  return operands;
}

static uint32_t rough(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operand_types) {
  uint32_t result = wr_gen_emit(gen, opcode, type, operands_of(gen, operand_types));
  return wr_gen_set_span(gen, result, WR_SPAN_ROUGH);
}

static uint32_t rough_extended(wr_gen *gen, uint32_t instruction, uint32_t type,
                               wr_words operand_types) {
  wr_words operands = operands_of(gen, operand_types);
  return wr_gen_set_span(gen, wr_gen_emit_extended(gen, WR_GLSL_SET, instruction, type, operands),
                         WR_SPAN_ROUGH);
}

static uint32_t vector_of(wr_gen *gen, uint32_t type, uint32_t count) {
  return wr_builder_type_vector(&gen->builder, wr_type_scalar(gen->module, type), count);
}

static uint32_t matrix_of(wr_gen *gen, uint32_t type, uint32_t rows, uint32_t columns) {
  return wr_gen_matrix_type(gen, vector_of(gen, type, rows), columns);
}

static uint32_t matrix_result(wr_gen *gen, uint32_t type, uint32_t inner) {
  uint32_t columns = wr_type_element_count(gen->module, type);
  uint32_t column = wr_type_element(gen->module, type, 0);
  uint32_t rows = wr_type_component_count(gen->module, column);
  switch (wr_gen_below(gen, 4)) {
  case 0: return rough(gen, SpvOpTranspose, type, WR_WORDS(matrix_of(gen, type, columns, rows)));
  case 1: return rough(gen, SpvOpMatrixTimesScalar, type, WR_WORDS(type, vector_of(gen, type, 1)));
  case 2:
    return rough(gen, SpvOpOuterProduct, type, WR_WORDS(column, vector_of(gen, type, columns)));
  default: {
    uint32_t left = matrix_of(gen, type, rows, inner), right = matrix_of(gen, type, inner, columns);
    return rough(gen, SpvOpMatrixTimesMatrix, type, WR_WORDS(left, right));
  }
  }
}

uint32_t wr_gen_matrix_operation(wr_gen *gen, uint32_t type) {
  if (!wr_type_is_float(gen->module, type) || gen->mode.exact) return 0;
  uint32_t inner = wr_gen_chance(gen, 70) ? gen->vector_size : 2;
  uint32_t count = wr_type_component_count(gen->module, type);
  if (!count) return matrix_result(gen, type, inner);
  if (count == 1) {
    if (wr_gen_chance(gen, 85)) return 0;
    return rough_extended(gen, GLSLstd450Determinant, type, WR_WORDS(matrix_of(gen, type, 2, 2)));
  }
  uint32_t vector = vector_of(gen, type, inner);
  if (wr_gen_chance(gen, 50))
    return rough(gen, SpvOpMatrixTimesVector, type,
                 WR_WORDS(matrix_of(gen, type, count, inner), vector));
  return rough(gen, SpvOpVectorTimesMatrix, type,
               WR_WORDS(vector, matrix_of(gen, type, inner, count)));
}

// A dot product with one 1 among zeros only picks a component.
static uint32_t dot_with_axis(wr_gen *gen, uint32_t type, uint32_t vector) {
  uint32_t axis = wr_gen_below(gen, gen->vector_size);
  wr_words parts = {0};
  for (uint32_t i = 0; i < gen->vector_size; i++)
    WR_PUSH(gen->arena, &parts, wr_gen_float_constant(gen, type, i == axis));
  uint32_t unit = wr_builder_declare(&gen->builder, SpvOpConstantComposite, vector, parts);
  uint32_t value = wr_gen_value(gen, vector);
  wr_words operands = wr_gen_chance(gen, 50) ? WR_WORDS(value, unit) : WR_WORDS(unit, value);
  return wr_gen_set_span(gen, wr_gen_emit(gen, SpvOpDot, type, operands), WR_SPAN_ROUGH);
}

static uint32_t geometric_vector(wr_gen *gen, uint32_t type) {
  switch (wr_gen_below(gen, 4)) {
  case 0: return rough_extended(gen, GLSLstd450Normalize, type, WR_WORDS(type));
  case 1:
    return rough_extended(gen, GLSLstd450Refract, type,
                          WR_WORDS(type, type, vector_of(gen, type, 1)));
  case 2: return rough_extended(gen, GLSLstd450FaceForward, type, WR_WORDS(type, type, type));
  default: {
    bool crosses = wr_type_component_count(gen->module, type) == 3;
    return rough_extended(gen, crosses ? GLSLstd450Cross : GLSLstd450Reflect, type,
                          WR_WORDS(type, type));
  }
  }
}

static uint32_t float_reduction(wr_gen *gen, uint32_t type) {
  uint32_t count = wr_type_component_count(gen->module, type);
  bool is_geometric = WR_HAS(gen, EXTENDED) && !WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 30);
  if (count > 1 && is_geometric) return geometric_vector(gen, type);
  if (count > 1)
    return rough(gen, SpvOpVectorTimesScalar, type, WR_WORDS(type, vector_of(gen, type, 1)));
  uint32_t vector = vector_of(gen, type, gen->vector_size);
  if (is_geometric && wr_gen_chance(gen, 40))
    return rough_extended(gen, GLSLstd450Distance, type, WR_WORDS(vector, vector));
  if (is_geometric) return rough_extended(gen, GLSLstd450Length, type, WR_WORDS(vector));
  if (wr_gen_chance(gen, 30)) return dot_with_axis(gen, type, vector);
  return rough(gen, SpvOpDot, type, WR_WORDS(vector, vector));
}

static uint32_t integer_dot(wr_gen *gen, uint32_t type) {
  wr_gen_require(gen, SpvCapabilityDotProduct);
  wr_gen_require(gen, SpvCapabilityDotProductInput4x8BitPacked);
  wr_words operands = wr_gen_values(gen, WR_WORDS(type, type));
  uint32_t opcode = (uint32_t)wr_gen_between(gen, SpvOpSDot, SpvOpSUDotAccSat);
  if (opcode >= SpvOpSDotAccSat) WR_PUSH(gen->arena, &operands, wr_gen_value(gen, type));
  WR_PUSH(gen->arena, &operands, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
  return wr_gen_emit(gen, opcode, type, operands);
}

uint32_t wr_gen_reduction(wr_gen *gen, uint32_t type) {
  if (type == gen->bool_type) {
    uint32_t value = wr_gen_value(gen, vector_of(gen, type, gen->vector_size));
    return wr_gen_emit(gen, WR_PICK_WORD(gen, SpvOpAny, SpvOpAll), type, WR_WORDS(value));
  }
  if (type == gen->uint_type && wr_gen_version_from(gen, 6)) return integer_dot(gen, type);
  bool fits = wr_type_is_float(gen->module, type) && wr_type_component_count(gen->module, type);
  return fits && !gen->mode.exact ? float_reduction(gen, type) : 0;
}

static uint32_t pair_of(wr_gen *gen, uint32_t type) {
  return wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, WR_WORDS(type, type));
}

// The older form, which stores its second result.
static uint32_t split_through_pointer(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value), whole = wr_gen_local_variable(gen, type);
  if (wr_gen_chance(gen, 50)) wr_gen_write(gen, whole, wr_gen_constant(gen, type));
  uint32_t fraction =
      wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450Modf, type, WR_WORDS(value, whole));
  return wr_gen_chance(gen, 70) ? wr_gen_read(gen, whole)
                                : wr_gen_set_span(gen, fraction, WR_SPAN_ROUGH);
}

// The exponent goes straight to an output.
static uint32_t significand(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  uint32_t exponent = wr_gen_shaped_like(gen, wr_gen_integer_type(gen, 32, true, 1), type);
  uint32_t pair =
      wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, WR_WORDS(type, exponent));
  uint32_t both =
      wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450FrexpStruct, pair, WR_WORDS(value));
  wr_gen_output(gen, WR_EMIT(gen, CompositeExtract, exponent, both, 1));
  return wr_gen_set_span(gen, WR_EMIT(gen, CompositeExtract, type, both, 0), WR_SPAN_ROUGH);
}

uint32_t wr_gen_paired_result(wr_gen *gen, uint32_t type) {
  if (!wr_type_component_count(gen->module, type) || wr_type_is_bool(gen->module, type)) return 0;
  uint32_t pair;
  if (wr_type_is_float(gen->module, type)) {
    if (WR_HAS(gen, KERNEL) || gen->mode.exact) return 0;
    uint32_t value = wr_gen_exact_value(gen, type);
    if (wr_gen_chance(gen, 40)) return split_through_pointer(gen, value);
    if (wr_gen_chance(gen, 30)) return significand(gen, value);
    pair = wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450ModfStruct, pair_of(gen, type),
                                WR_WORDS(value));
  } else {
    uint32_t opcode = wr_type_is_signed(gen->module, type)
                          ? SpvOpSMulExtended
                          : (uint32_t)wr_gen_between(gen, SpvOpIAddCarry, SpvOpSMulExtended);
    wr_words operands = wr_gen_values(gen, WR_WORDS(type, type));
    pair = wr_gen_emit(gen, opcode, pair_of(gen, type), operands);
  }
  uint32_t part = WR_EMIT(gen, CompositeExtract, type, pair, wr_gen_below(gen, 2));
  return wr_gen_set_span(gen, part, WR_SPAN_ROUGH);
}
