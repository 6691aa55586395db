// Sampling, derivatives and interpolation as made-up linear functions of their operands, so that an
// operand's error bound carries over. An operand of zero adds nothing, so a pass may drop it.
#include <spirv/unified1/AMD_shader_explicit_vertex_parameter.h>

#include "core/base/hash.h"
#include "core/interpreter/instructions/instructions.h"

// An image op's variant: how many operands lie between the coordinate and the mask, and above that
// what sets it apart from ops with the same operands.
enum { ONE_MORE = 1, PROJECTS = 2, GATHERS = 4, COMPARES = 8, QUERIES = 16 };

typedef struct {
  wr_machine *machine;
  const wr_op *op;
  const wr_type *type;
  wr_scalar *values;
} sum;

static wr_arithmetic *arithmetic_of(const sum *total, uint32_t width) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(total->machine, total->op);
  arithmetic->width = (uint8_t)width;
  arithmetic->result_width = (uint8_t)total->type->width;
  arithmetic->mode &= ~WR_MODE_NO_CONTRACTION;
  return arithmetic;
}

static wr_scalar plus_multiple(const sum *total, wr_scalar base, double weight, wr_scalar term) {
  uint32_t width = total->type->width;
  wr_arithmetic *arithmetic = arithmetic_of(total, width);
  wr_scalar product = wr_operate2(arithmetic, WR_OP_FMul, wr_scalar_of_float(weight, width), term);
  return wr_operate2(arithmetic, WR_OP_FAdd, base, product);
}

static wr_scalar as_float(const sum *total, const wr_type *type, wr_scalar value) {
  if (type->kind == WR_FIELD_FLOAT && type->width == total->type->width) return value;
  return wr_operate1(arithmetic_of(total, type->width),
                     type->kind == WR_FIELD_FLOAT ? WR_OP_FConvert : WR_OP_ConvertSToF, value);
}

// Integers are not filtered, so they step with the operand's bits. The sign of zero does not count.
static wr_scalar plus_hash(const sum *total, wr_scalar base, uint64_t seed, const wr_type *type,
                           wr_scalar term) {
  bool is_zero = type->kind == WR_FIELD_FLOAT && wr_scalar_error(term, type->width) == 0 &&
                 wr_float_decode(term.bits, type->width) == 0;
  if (is_zero || !(term.bits | term.unknown)) return base;
  return wr_scalar_derive((base.bits + wr_hash_combine(seed, term.bits)) % 4, total->type->width,
                          (wr_scalar[]){base, term}, 2);
}

static void add_operand(const sum *total, uint64_t seed, uint32_t operand) {
  const wr_type *type = wr_value_type(total->machine, total->op, operand);
  const wr_scalar *terms = wr_value(total->machine, total->op, operand);
  bool is_smooth = total->type->kind == WR_FIELD_FLOAT;
  for (uint32_t k = 0; k < type->scalar_count; k++) {
    wr_scalar term = is_smooth ? as_float(total, type, terms[k]) : terms[k];
    for (uint32_t i = 0; i < total->type->scalar_count; i++) {
      uint64_t hash = wr_hash_combine(seed, k * 4 + i);
      total->values[i] =
          is_smooth ? plus_multiple(total, total->values[i], (double)(hash % 7 + 1) / 256, term)
                    : plus_hash(total, total->values[i], hash, type, term);
    }
  }
}

// Passes turn an Offset into a ConstOffset, so the two have the same seed.
static void add_options(const sum *total, uint32_t mask_index) {
  for (uint32_t bit = 1; bit <= SpvImageOperandsMinLodMask; bit <<= 1) {
    uint32_t operand = wr_image_option(total->op, mask_index, bit);
    if (!operand) continue;
    add_operand(total, bit == SpvImageOperandsOffsetMask ? SpvImageOperandsConstOffsetMask : bit,
                operand);
    if (bit == SpvImageOperandsGradMask) add_operand(total, ~bit, operand + 1);
  }
}

void wr_sample(wr_machine *machine, const wr_op *op) {
  uint64_t seed = wr_hash_combine(wr_region_seed(wr_image_operand(machine, op)), op->variant);
  if (wr_value_type(machine, op, 0)->opcode == SpvOpTypeSampledImage) {
    uint32_t sampler = (uint32_t)(wr_value(machine, op, 0)->bits >> 32);
    seed = wr_hash_combine(seed, wr_region_seed(wr_region_at(machine, sampler)));
  }
  sum total = {machine, op};
  total.values = wr_texel_result(machine, op, &total.type);
  wr_make_up(machine, seed, total.type, total.values);
  add_operand(&total, seed, 1);
  if (op->variant & ONE_MORE) add_operand(&total, ~seed, 2);
  add_options(&total, 2 + (op->variant & ONE_MORE));
}

enum { ALONG_X, ALONG_Y, ALONG_BOTH };

// The same for every component, so that a compiler may take vectors apart.
static void run_derivative(wr_machine *machine, const wr_op *op) {
  static const double slopes[] = {0.25, 0.125, 0.0625}, intercepts[] = {0.125, -0.25, 0.5};
  sum total = {machine, op, op->type, wr_result(machine, op)};
  machine->run->used_made_up_values = true;
  for (uint32_t i = 0; i < op->count; i++) {
    wr_scalar value = plus_multiple(&total, wr_scalar_of_float(intercepts[op->variant], op->width),
                                    slopes[op->variant], wr_value(machine, op, 0)[i]);
    total.values[i] =
        op->variant == ALONG_BOTH ? wr_operate1(&machine->arithmetic, WR_OP_FAbs, value) : value;
  }
}

// Before legalisation, HLSL has the value itself where the pointer belongs.
void wr_run_interpolate(wr_machine *machine, const wr_op *op) {
  const wr_type *source = wr_value_type(machine, op, 0);
  bool is_pointer = source->opcode == SpvOpTypePointer;
  if ((is_pointer ? source->element : source)->scalar_count != op->count)
    wr_run_unsupported(machine, op);
  if (is_pointer)
    wr_load_operand(machine, op, 0, wr_result(machine, op));
  else
    wr_run_copy(machine, op);
  machine->run->used_made_up_values = true;
  const wr_type *place = wr_value_type(machine, op, 1);
  sum total = {machine, op, op->type, wr_result(machine, op)};
  for (uint32_t k = 0; op->type->kind == WR_FIELD_FLOAT && k < place->scalar_count; k++)
    for (uint32_t i = 0; i < op->count; i++)
      total.values[i] = plus_multiple(&total, total.values[i], (k + 1) / 16.0,
                                      as_float(&total, place, wr_value(machine, op, 1)[k]));
}

#define SAMPLE(name, variant) \
  case SpvOpImageSparse##name: \
    WR_ROW(SpvOpImage##name, wr_sample, variant)
#define DERIVATIVE(name, variant) \
  case SpvOp##name##Fine: \
  case SpvOp##name##Coarse: WR_ROW(SpvOp##name, run_derivative, variant)

wr_row wr_sampling_row(uint32_t opcode) {
  switch (opcode) {
    SAMPLE(SampleImplicitLod, 0);
    SAMPLE(SampleExplicitLod, 0);
    SAMPLE(SampleDrefImplicitLod, COMPARES | ONE_MORE);
    SAMPLE(SampleDrefExplicitLod, COMPARES | ONE_MORE);
    SAMPLE(SampleProjImplicitLod, PROJECTS);
    SAMPLE(SampleProjExplicitLod, PROJECTS);
    SAMPLE(SampleProjDrefImplicitLod, PROJECTS | COMPARES | ONE_MORE);
    SAMPLE(SampleProjDrefExplicitLod, PROJECTS | COMPARES | ONE_MORE);
    SAMPLE(Gather, GATHERS | ONE_MORE);
    SAMPLE(DrefGather, GATHERS | COMPARES | ONE_MORE);
    WR_ROW(SpvOpImageQueryLod, wr_sample, QUERIES);
    DERIVATIVE(DPdx, ALONG_X);
    DERIVATIVE(DPdy, ALONG_Y);
    DERIVATIVE(Fwidth, ALONG_BOTH);
  default: return (wr_row){0};
  }
}

wr_row wr_amd_vertex_row(uint32_t opcode) {
  bool is_known = opcode == AMD_shader_explicit_vertex_parameterInterpolateAtVertexAMD;
  return (wr_row){is_known ? wr_run_interpolate : NULL};
}
