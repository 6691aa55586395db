// Sampling as a made-up function of what a real sample depends on: the place in the image, the
// level of detail and the other operands. It is continuous, so that their error bounds carry over.
// An operand of zero adds nothing, so a pass may drop it.
#include <math.h>

#include "core/base/hash.h"
#include "core/interpreter/instructions/instructions.h"

// An image op's variant. ONE_MORE is an operand between the coordinate and the mask.
enum { ONE_MORE = 1, GATHERS = 2, COMPARES = 4, QUERIES = 8, PROJECTS = 16, IMPLICIT = 32 };
enum { COORDINATE = 1, CHANNELS = 4, AXES = 3 };
// What a term is, for the choice of its weights. The bits of the image operands come first.
enum { PLACE = 1 << 16, GRADIENT = 1 << 17, EXTRA = 1 << 18 };

typedef struct {
  double value, error;
} interval;

typedef struct {
  wr_machine *machine;
  const wr_op *op;
  wr_image_traits traits;
  uint32_t axis_count; // Of the coordinate, without a layer.
  uint32_t width;      // Of the place. A projection gives finer places than a half can hold.
  uint64_t seed;
  interval channels[CHANNELS];
  bool is_smooth;    // The texels are floats.
  wr_scalar unknown; // Unknown in the way that the terms without a bound are.
} sample;

static interval interval_of(sample *state, wr_scalar term, uint32_t width) {
  interval range = {wr_float_decode(term.bits, width), wr_scalar_error(term, width)};
  if (isfinite(range.value) && isfinite(range.error)) return range;
  if (!term.unknown) term = wr_scalar_uncertain(0, width);
  state->unknown = wr_scalar_derive(0, 1, (wr_scalar[]){state->unknown, term}, 2);
  return (interval){isfinite(range.value) ? range.value : 0};
}

static void add_term(sample *state, uint32_t role, interval term) {
  uint64_t hash = wr_hash_combine(state->seed, role / 16 * 16);
  for (uint32_t i = 0; i < CHANNELS; i++, hash >>= 8) {
    // The components of one operand never have the same weight.
    double weight = (double)((hash % 256 + role % 16 * (i + 1)) % 7 + 1) / 16;
    state->channels[i].value += weight * term.value;
    state->channels[i].error += weight * term.error;
  }
}

static void add_operand(sample *state, uint32_t role, uint32_t operand) {
  const wr_type *type = wr_value_type(state->machine, state->op, operand);
  const wr_scalar *terms = wr_value(state->machine, state->op, operand);
  for (uint32_t k = 0; k < type->scalar_count; k++) {
    if (type->kind == WR_FIELD_FLOAT) {
      add_term(state, 16 * role + k, interval_of(state, terms[k], type->width));
      continue;
    }
    state->unknown = wr_scalar_derive(0, 1, (wr_scalar[]){state->unknown, terms[k]}, 2);
    add_term(state, 16 * role + k, (interval){(double)wr_sign_extend(terms[k].bits, type->width)});
  }
}

// The precision of the result is not that of the coordinate.
static wr_scalar compute(const sample *state, wr_operation operation, wr_scalar a, wr_scalar b) {
  wr_arithmetic arithmetic = {.width = (uint8_t)state->width,
                              .mode = state->op->mode & WR_MODE_FILL,
                              .fill = state->machine->arithmetic.fill};
  return wr_operate2(&arithmetic, operation, a, b);
}

static wr_scalar magnitude(const sample *state, wr_scalar a) {
  return compute(state, WR_OP_FAbs, a, a);
}

static wr_scalar at_own_width(const sample *state, uint32_t operand, wr_scalar value) {
  uint32_t width = wr_value_type(state->machine, state->op, operand)->width;
  return width == state->width
             ? value
             : wr_operate1(&(wr_arithmetic){(uint8_t)width, (uint8_t)state->width}, WR_OP_FConvert,
                           value);
}

// Of a cube's coordinate only the direction counts.
static void find_place(const sample *state, const wr_scalar *coordinate, wr_scalar place[AXES]) {
  for (uint32_t i = 0; i < state->axis_count; i++)
    place[i] = at_own_width(state, COORDINATE, coordinate[i]);
  bool is_cube = state->traits.dimension == SpvDimCube;
  if (!is_cube && !(state->op->variant & PROJECTS)) return;
  wr_scalar divisor = is_cube ? magnitude(state, place[0])
                              : at_own_width(state, COORDINATE, coordinate[state->axis_count]);
  for (uint32_t i = 1; is_cube && i < AXES; i++)
    divisor = compute(state, WR_OP_FMax, divisor, magnitude(state, place[i]));
  for (uint32_t i = 0; i < state->axis_count; i++)
    place[i] = compute(state, WR_OP_FDiv, place[i], divisor);
}

// An image may have finer detail than a half can address. This term is the distance to the nearest
// half, and so it is zero for a half whatever that one's error.
static void add_fine_detail(sample *state, const wr_scalar *coordinate) {
  for (uint32_t i = 0; state->is_smooth && state->width > 16 && i < CHANNELS; i++) {
    interval position = interval_of(state, coordinate[i % state->axis_count], state->width);
    position.value = fmin(fabs(position.value), 0x1p12);
    double low = fmax(1, position.value - position.error), high = position.value + position.error;
    double distance = fabs(position.value - wr_half_decode(wr_half_encode(position.value)));
    double term = 32 * distance / fmax(1, position.value);
    double greatest = high < 1 ? ldexp(32, ilogb(fmax(high, 0x1p-14)) - 11) : 0x1p-6;
    state->channels[i].value += term;
    state->channels[i].error += fmin(33 * position.error / low, fmax(term, greatest - term));
  }
}

// The level of detail depends neither on a gradient's sign nor on which of the two it is.
static void add_gradient(sample *state, uint32_t axis, wr_scalar gradient, uint32_t width) {
  interval term = interval_of(state, gradient, width);
  add_term(state, 16 * GRADIENT + axis, (interval){fabs(term.value), term.error});
}

static void add_implicit_gradients(sample *state) {
  wr_machine *machine = state->machine;
  wr_scalar places[WR_QUAD_SIZE][AXES];
  for (uint32_t lane = 0; lane < WR_QUAD_SIZE; lane++) {
    const wr_scalar *registers = wr_quad_registers(machine, lane);
    if (!registers) {
      add_gradient(state, 0, wr_value_of_absent_lane(machine, state->width), state->width);
      return;
    }
    find_place(state, registers + state->op->slots[COORDINATE], places[lane]);
  }
  wr_op full_precision = *state->op;
  full_precision.mode &= WR_MODE_FILL;
  for (uint32_t i = 0; i < 2 * state->axis_count; i++) {
    wr_scalar values[] = {places[0][i / 2], places[1][i / 2], places[2][i / 2], places[3][i / 2]};
    add_gradient(state, i / 2,
                 wr_quad_difference(machine, &full_precision, state->width, values, i % 2, false),
                 state->width);
  }
}

static void add_explicit_gradient(sample *state, uint32_t operand, const wr_scalar *place) {
  const wr_type *type = wr_value_type(state->machine, state->op, operand);
  wr_scalar gradient[AXES] = {0}, moved[AXES];
  wr_copy_scalars(gradient, wr_value(state->machine, state->op, operand),
                  WR_MIN(type->scalar_count, AXES));
  for (uint32_t i = 0; i < AXES; i++) gradient[i] = at_own_width(state, operand, gradient[i]);
  if (state->traits.dimension == SpvDimCube) {
    const wr_scalar *coordinate = wr_value(state->machine, state->op, COORDINATE);
    for (uint32_t i = 0; i < AXES; i++)
      gradient[i] = compute(state, WR_OP_FAdd, coordinate[i], gradient[i]);
    find_place(state, gradient, moved);
    for (uint32_t i = 0; i < AXES; i++)
      gradient[i] = compute(state, WR_OP_FSub, moved[i], place[i]);
  }
  for (uint32_t i = 0; i < state->axis_count; i++)
    add_gradient(state, i, gradient[i], state->width);
}

static void add_place(sample *state, wr_scalar place[AXES]) {
  const wr_scalar *coordinate = wr_value(state->machine, state->op, COORDINATE);
  find_place(state, coordinate, place);
  if (state->op->variant & QUERIES) return;
  for (uint32_t i = 0; i < state->axis_count; i++)
    add_term(state, 16 * PLACE + i, interval_of(state, place[i], state->width));
  if (state->traits.dimension != SpvDimCube) add_fine_detail(state, place);
  if (!state->traits.is_arrayed) return;
  wr_scalar layer = coordinate[state->axis_count];
  add_term(state, 16 * PLACE + AXES,
           interval_of(state, compute(state, WR_OP_RoundEven, layer, layer), state->width));
}

static void add_extra_operand(sample *state) {
  const wr_op *op = state->op;
  if (!(op->variant & PROJECTS)) {
    add_operand(state, EXTRA, 2);
    return;
  }
  const wr_scalar *coordinate = wr_value(state->machine, op, COORDINATE);
  wr_scalar reference =
      compute(state, WR_OP_FDiv, at_own_width(state, 2, *wr_value(state->machine, op, 2)),
              at_own_width(state, COORDINATE, coordinate[state->axis_count]));
  add_term(state, 16 * EXTRA, interval_of(state, reference, state->width));
}

// Passes turn an Offset into a ConstOffset, so the two have the same weights.
static void add_options(sample *state, uint32_t mask_index, const wr_scalar *place) {
  for (uint32_t bit = 1; bit <= SpvImageOperandsMinLodMask; bit <<= 1) {
    uint32_t operand = wr_image_option(state->op, mask_index, bit);
    if (!operand) continue;
    if (bit == SpvImageOperandsGradMask) {
      add_explicit_gradient(state, operand, place);
      add_explicit_gradient(state, operand + 1, place);
    } else {
      add_operand(state, bit == SpvImageOperandsOffsetMask ? SpvImageOperandsConstOffsetMask : bit,
                  operand);
    }
  }
}

// A triangle wave from 0 to 1 that rests a little at each end, for shaders test for those values.
static interval fold(interval sum) {
  double height = 1.125 * fabs(sum.value - 2 * rint(sum.value / 2)) - 0.0625;
  double error = 1.125 * sum.error, value = fmin(fmax(height, 0), 1);
  return (interval){
      value, fmax(fmin(height + error, 1) - value, fmax(value - fmax(height - error, 0), 0))};
}

// Small, so that it serves as an index.
static wr_scalar small_integer(interval sum, uint32_t width) {
  uint64_t bits = (uint64_t)fabs(fmod(floor(64 * sum.value), 4));
  bool is_certain = floor(64 * (sum.value - sum.error)) == floor(64 * (sum.value + sum.error));
  return is_certain ? wr_scalar_of_bits(bits, width) : wr_scalar_uncertain(bits, width);
}

static wr_scalar texel_channel(const sample *state, interval sum, uint32_t width) {
  if (!state->is_smooth) return small_integer(sum, width);
  interval texel = fold(sum);
  if (!(state->op->variant & COMPARES)) {
    double scale = wr_made_up_float(state->machine, 1) - wr_made_up_float(state->machine, 0);
    texel = (interval){wr_made_up_float(state->machine, texel.value), scale * texel.error};
  }
  if (!texel.error && width >= 32) return wr_scalar_of_float(texel.value, width);
  return wr_scalar_approximate(texel.value, texel.error, width);
}

static sample start_sample(wr_machine *machine, const wr_op *op) {
  const wr_type *image = wr_value_type(machine, op, 0);
  sample state = {machine, op, wr_image_traits_of(image),
                  .width = wr_value_type(machine, op, COORDINATE)->width};
  if (op->variant & PROJECTS) state.width = WR_MAX(state.width, 32);
  uint32_t dimension = state.traits.dimension;
  state.axis_count = dimension == SpvDim1D || dimension == SpvDimBuffer ? 1
                     : dimension == SpvDim3D || dimension == SpvDimCube ? 3
                                                                        : 2;
  state.seed = wr_hash_combine(wr_region_seed(wr_image_operand(machine, op)),
                               op->variant % PROJECTS + 16 * state.traits.is_arrayed +
                                   32 * (uint64_t)dimension);
  if (image->opcode == SpvOpTypeSampledImage) {
    uint32_t sampler = (uint32_t)(wr_value(machine, op, 0)->bits >> 32);
    state.seed = wr_hash_combine(state.seed, wr_region_seed(wr_region_at(machine, sampler)));
  }
  state.seed = wr_made_up_seed(machine, state.seed);
  for (uint32_t i = 0; i < CHANNELS; i++)
    state.channels[i].value = (double)(2 * (state.seed >> 8 * i & 31) + 1) / 32;
  return state;
}

void wr_sample(wr_machine *machine, const wr_op *op) {
  const wr_type *type = NULL;
  wr_scalar *result = wr_texel_result(machine, op, &type), place[AXES] = {0};
  sample state = start_sample(machine, op);
  state.is_smooth = type->kind == WR_FIELD_FLOAT;
  machine->run->used_made_up_values = true;
  bool has_float_coordinate = wr_value_type(machine, op, COORDINATE)->kind == WR_FIELD_FLOAT;
  if (has_float_coordinate)
    add_place(&state, place);
  else
    add_operand(&state, PLACE, COORDINATE);
  if (has_float_coordinate && op->variant & IMPLICIT) add_implicit_gradients(&state);
  if (op->variant & ONE_MORE) add_extra_operand(&state);
  add_options(&state, 2 + (op->variant & ONE_MORE), place);
  // With a seed, three of four sparse samples are not resident.
  if (type != op->type && machine->input->made_up_seed) {
    wr_scalar code =
        small_integer((interval){state.channels[0].value / 5, state.channels[0].error / 5},
                      op->type->members[0].type->width);
    *wr_result(machine, op) =
        state.unknown.unknown
            ? wr_scalar_derive(code.bits, op->type->members[0].type->width, &state.unknown, 1)
            : code;
  }
  for (uint32_t i = 0; i < type->scalar_count; i++) {
    result[i] = texel_channel(&state, state.channels[i], type->width);
    if (state.unknown.unknown)
      result[i] = wr_scalar_derive(result[i].bits, type->width, &state.unknown, 1);
  }
}

#define SAMPLE(name, variant) \
  case SpvOpImageSparse##name: \
    WR_ROW(SpvOpImage##name, wr_sample, variant, NULL, (variant)&IMPLICIT ? WR_WITH_QUAD : WR_ALONE)

wr_row wr_sampling_row(uint32_t opcode) {
  switch (opcode) {
    SAMPLE(SampleImplicitLod, IMPLICIT);
    SAMPLE(SampleExplicitLod, 0);
    SAMPLE(SampleDrefImplicitLod, IMPLICIT | COMPARES | ONE_MORE);
    SAMPLE(SampleDrefExplicitLod, COMPARES | ONE_MORE);
    SAMPLE(SampleProjImplicitLod, IMPLICIT | PROJECTS);
    SAMPLE(SampleProjExplicitLod, PROJECTS);
    SAMPLE(SampleProjDrefImplicitLod, IMPLICIT | PROJECTS | COMPARES | ONE_MORE);
    SAMPLE(SampleProjDrefExplicitLod, PROJECTS | COMPARES | ONE_MORE);
    SAMPLE(Gather, GATHERS | ONE_MORE);
    SAMPLE(DrefGather, GATHERS | COMPARES | ONE_MORE);
    WR_ROW(SpvOpImageQueryLod, wr_sample, IMPLICIT | QUERIES, NULL, WR_WITH_QUAD);
  default: return (wr_row){0};
  }
}
