// Constants: mostly small, often at an edge, and sometimes the previous one again.
#include <math.h>

#include "core/numeric/scalar.h"
#include "mutators/spirv/generator/values.h"

static uint64_t edge_bits(wr_gen *gen, uint32_t width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  const uint64_t edges[] = {sign, sign, UINT64_MAX, UINT64_MAX, sign - 1, sign + 1, 0, width};
  return WR_RANDOM_PICK(gen->random, edges);
}

uint64_t wr_gen_integer_bits(wr_gen *gen, uint32_t width) {
  static const uint64_t neutral[] = {0, 0, 1, 1, UINT64_MAX, 2};
  if (gen->mode.neutral && wr_gen_chance(gen, 55)) return WR_RANDOM_PICK(gen->random, neutral);
  if ((gen->site.dead || gen->mode.edges) && wr_gen_chance(gen, gen->site.dead ? 70 : 40))
    return edge_bits(gen, width);
  switch (wr_gen_below(gen, 13)) {
  case 0:
  case 1: return edge_bits(gen, width);
  case 2: return UINT64_C(1) << wr_gen_below(gen, width);
  case 3: return (UINT64_C(2) << wr_gen_below(gen, width)) - 1;
  case 4: return wr_random_bits(gen->random);
  // It looks small to what reads only the low half.
  case 9: return UINT64_C(1) << (width / 2 + wr_gen_below(gen, width / 2)) | wr_gen_below(gen, 3);
  case 5:
  case 6: return (uint64_t)(int64_t)wr_gen_between(gen, -9, -1);
  case 7:
  case 8: return wr_gen_below(gen, 2);
  default: return 1 + wr_gen_below(gen, 9);
  }
}

double wr_gen_small_float(wr_gen *gen) {
  static const double common[] = {0, 1, 1, -1, 2, 2, -2, 0.5, 4, 3, 0.25};
  if (gen->mode.neutral && wr_gen_chance(gen, 40)) return wr_gen_between(gen, -1, 1);
  if (wr_gen_chance(gen, 55)) return WR_RANDOM_PICK(gen->random, common);
  return wr_gen_between(gen, -32, 32) / 4.0;
}

double wr_gen_dense_float(wr_gen *gen) {
  double significand = (double)(int64_t)wr_random_bits(gen->random);
  return ldexp(significand, wr_gen_between(gen, -65, -59));
}

// Where rounding, overflow or a narrower type shows.
static double edge_float(wr_gen *gen, uint32_t width) {
  static const double odd[] = {0.1, 1.0 / 3, 2.5, 65504, 65520, -0.0, INFINITY, NAN, 1e-40, 3e38};
  double sign = wr_gen_chance(gen, 25) ? -1 : 1;
  int precision = width == 16 ? 11 : width == 32 ? 24 : 53;
  switch (wr_gen_below(gen, WR_HAS(gen, PRECISE) ? 8 : 4)) {
  case 0: return sign * WR_RANDOM_PICK(gen->random, odd);
  case 1: return sign * ldexp(1, wr_gen_between(gen, -26, -10));
  case 2: return sign * (1 + ldexp(1, -wr_gen_between(gen, 9, precision - 1)));
  case 3: return sign * ldexp(1, wr_gen_between(gen, 8, 33));
  default: return sign * ldexp(1, precision + wr_gen_between(gen, -1, 1));
  }
}

static uint32_t null_constant(wr_gen *gen, uint32_t type) {
  return wr_builder_declare(&gen->builder, SpvOpConstantNull, type, WR_NO_WORDS);
}

uint32_t wr_gen_constant_of_bits(wr_gen *gen, uint32_t type, uint64_t bits) {
  if (!bits && WR_HAS(gen, NULLS) && wr_gen_chance(gen, 40)) return null_constant(gen, type);
  if (WR_HAS(gen, TWINS) && wr_type_is_scalar(gen->module, type) && wr_gen_chance(gen, 15))
    return wr_builder_add_global(&gen->builder, SpvOpConstant, type,
                                 wr_builder_literal(&gen->builder, type, bits));
  return wr_builder_constant(&gen->builder, type, bits);
}

uint32_t wr_gen_float_constant(wr_gen *gen, uint32_t type, double number) {
  uint64_t bits = wr_float_encode(number, wr_type_width(gen->module, type));
  bool is_small = fabs(number) <= 8 && number * 4 == floor(number * 4);
  return wr_gen_set_span(gen, wr_gen_constant_of_bits(gen, type, bits),
                         is_small ? WR_SPAN_SMALL : WR_SPAN_ROUGH);
}

static uint32_t scalar_constant(wr_gen *gen, uint32_t type) {
  uint32_t width = wr_type_width(gen->module, type);
  if (!width) return wr_builder_constant(&gen->builder, type, wr_gen_below(gen, 2));
  if (wr_type_is_integer(gen->module, type))
    return wr_gen_constant_of_bits(gen, type, wr_gen_integer_bits(gen, width));
  if (WR_HAS(gen, PRECISE) && !gen->mode.exact && wr_gen_chance(gen, 40))
    return wr_gen_float_constant(gen, type, wr_gen_dense_float(gen));
  bool edges = WR_HAS(gen, EDGE_FLOATS) || WR_HAS(gen, PRECISE);
  bool is_edge = gen->mode.edges ? wr_gen_chance(gen, 60)
                                 : edges && !gen->mode.exact && wr_gen_chance(gen, 35);
  return wr_gen_float_constant(gen, type,
                               is_edge ? edge_float(gen, width) : wr_gen_small_float(gen));
}

uint32_t wr_gen_constant_composite(wr_gen *gen, uint32_t type, wr_words parts) {
  unsigned span = 0;
  WR_FOREACH(part, &parts) span = WR_MAX(span, wr_gen_facts_of(gen, *part)->span);
  uint32_t composite = wr_builder_declare(&gen->builder, SpvOpConstantComposite, type, parts);
  return wr_gen_set_span(gen, composite, span);
}

// Many folding rules mistake a null inside a composite, and would hide what else they get wrong. So
// most modules have none. Returns the features to put back.
static wr_features begin_parts(wr_gen *gen) {
  wr_features features = gen->features;
  if (gen->salt & 0x60) gen->features &= ~WR_FEATURE(NULLS);
  return features;
}

static uint32_t new_constant(wr_gen *gen, uint32_t type) {
  bool is_large = wr_gen_leaf_count(gen, type) > 3;
  if ((WR_HAS(gen, NULLS) && wr_gen_chance(gen, 18)) || (is_large && wr_gen_chance(gen, 25)))
    return null_constant(gen, type);
  if (wr_type_is_scalar(gen->module, type)) return scalar_constant(gen, type);
  bool is_splat = wr_gen_is_vector(gen, type) && wr_gen_chance(gen, gen->mode.neutral ? 60 : 35);
  wr_words parts = {0};
  wr_features features = begin_parts(gen);
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, type); i++) {
    uint32_t element = wr_type_element(gen->module, type, i);
    WR_PUSH(gen->arena, &parts, i && is_splat ? parts.items[0] : wr_gen_constant(gen, element));
  }
  gen->features = features;
  return wr_gen_constant_composite(gen, type, parts);
}

uint32_t wr_gen_constant(wr_gen *gen, uint32_t type) {
  uint32_t last = gen->last_constant;
  bool fits = wr_gen_type_of(gen, last) == type &&
              !(gen->mode.exact && wr_gen_facts_of(gen, last)->span == WR_SPAN_ROUGH);
  if (!fits || wr_gen_chance(gen, 80)) gen->last_constant = new_constant(gen, type);
  return gen->last_constant;
}

uint32_t wr_gen_masked_constant(wr_gen *gen, uint32_t type, uint64_t keep, uint64_t set) {
  if (!wr_gen_is_vector(gen, type) || wr_gen_chance(gen, 40)) {
    uint64_t bits = wr_gen_integer_bits(gen, wr_type_width(gen->module, type));
    return wr_gen_constant_of_bits(gen, type, (bits & keep) | set);
  }
  wr_words parts = {0};
  wr_features features = begin_parts(gen);
  for (uint32_t i = 0; i < wr_type_component_count(gen->module, type); i++)
    WR_PUSH(gen->arena, &parts,
            wr_gen_masked_constant(gen, wr_type_scalar(gen->module, type), keep, set));
  gen->features = features;
  return wr_gen_constant_composite(gen, type, parts);
}

uint32_t wr_gen_undefined(wr_gen *gen, uint32_t type) {
  if (wr_gen_chance(gen, 15)) return wr_builder_emit(&gen->builder, SpvOpUndef, type, WR_NO_WORDS);
  return wr_builder_declare(&gen->builder, SpvOpUndef, type, WR_NO_WORDS);
}

// A constant composite that has an OpUndef in it.
static uint32_t partly_undefined(wr_gen *gen, uint32_t type) {
  uint32_t count = wr_type_element_count(gen->module, type), hole = wr_gen_below(gen, count);
  wr_words parts = {0};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t element = wr_type_element(gen->module, type, i);
    WR_PUSH(gen->arena, &parts,
            i == hole ? wr_builder_declare(&gen->builder, SpvOpUndef, element, WR_NO_WORDS)
                      : wr_gen_constant(gen, element));
  }
  return wr_gen_constant_composite(gen, type, parts);
}

uint32_t wr_gen_filler(wr_gen *gen, uint32_t type) {
  if (WR_HAS(gen, UNDEFINED) && wr_gen_chance(gen, 65)) {
    bool whole = wr_type_is_scalar(gen->module, type) || wr_gen_chance(gen, 75);
    return whole ? wr_gen_undefined(gen, type) : partly_undefined(gen, type);
  }
  uint32_t found = wr_gen_chance(gen, 50) ? wr_gen_find(gen, type, false) : 0;
  if (found) return found;
  return wr_gen_chance(gen, 40) ? null_constant(gen, type) : wr_gen_constant(gen, type);
}
