// Values made from values of another type. A conversion is never out of range, and an integer
// never depends on a rough float.
#include <math.h>
#include <spirv/unified1/OpenCL.std.h>

#include "mutators/spirv/generator/values.h"

static bool takes_as_signed(wr_gen *gen, uint32_t type) {
  return wr_gen_ignores_signs(gen) ? wr_gen_chance(gen, 45) : wr_type_is_signed(gen->module, type);
}

uint32_t wr_gen_convert_integer(wr_gen *gen, uint32_t value, uint32_t type) {
  uint32_t source = wr_gen_type_of(gen, value);
  if (source == type) return value;
  if (wr_type_width(gen->module, source) == wr_type_width(gen->module, type))
    return WR_EMIT(gen, Bitcast, type, value);
  bool extends_sign = wr_type_is_signed(gen->module, type) || takes_as_signed(gen, source);
  return wr_gen_emit(gen, extends_sign ? SpvOpSConvert : SpvOpUConvert, type, WR_WORDS(value));
}

static uint32_t any_integer_like(wr_gen *gen, uint32_t type) {
  return wr_gen_shaped_like(gen, WR_PICK_ITEM(gen, gen->integer_types), type);
}

uint32_t wr_gen_float_from_integer(wr_gen *gen, uint32_t type) {
  uint32_t source = any_integer_like(gen, type);
  uint32_t small = wr_gen_masked_value(gen, source, 7, 0);
  if (!takes_as_signed(gen, source))
    return wr_gen_set_span(gen, WR_EMIT(gen, ConvertUToF, type, small), WR_SPAN_SMALL);
  small = WR_EMIT(gen, ISub, source, small, wr_builder_constant(&gen->builder, source, 3));
  return wr_gen_set_span(gen, WR_EMIT(gen, ConvertSToF, type, small), WR_SPAN_SMALL);
}

static uint32_t to_float(wr_gen *gen, uint32_t type) {
  uint32_t source = wr_gen_shaped_like(gen, wr_gen_any_float_type(gen), type);
  if (source != type) return WR_EMIT(gen, FConvert, type, wr_gen_value(gen, source));
  if (gen->mode.exact || (!gen->mode.constant && wr_gen_chance(gen, 70)))
    return wr_gen_float_from_integer(gen, type);
  uint32_t value = wr_gen_value(gen, any_integer_like(gen, type));
  uint32_t opcode =
      takes_as_signed(gen, wr_gen_type_of(gen, value)) ? SpvOpConvertSToF : SpvOpConvertUToF;
  return wr_gen_set_span(gen, wr_gen_emit(gen, opcode, type, WR_WORDS(value)), WR_SPAN_ROUGH);
}

static uint32_t absolute_value(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  if (WR_HAS(gen, KERNEL))
    return wr_gen_emit_extended(gen, WR_OPENCL_SET, OpenCLstd_Fabs, type, WR_WORDS(value));
  return wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450FAbs, type, WR_WORDS(value));
}

static uint32_t from_float(wr_gen *gen, uint32_t type) {
  uint32_t source = wr_gen_shaped_like(gen, wr_gen_any_float_type(gen), type);
  bool is_signed = wr_type_is_signed(gen->module, type) || takes_as_signed(gen, type);
  uint32_t opcode = is_signed ? SpvOpConvertFToS : SpvOpConvertFToU;
  if (gen->site.dead) return wr_gen_emit(gen, opcode, type, WR_WORDS(wr_gen_value(gen, source)));
  uint32_t value = gen->mode.constant ? 0 : wr_gen_exact_value(gen, source);
  // A span of 10 has at most 6 bits before the point.
  if (value && wr_type_width(gen->module, type) == 8 && wr_gen_facts_of(gen, value)->span > 10)
    value = 0;
  if (value && !is_signed) value = absolute_value(gen, value);
  double number = wr_gen_small_float(gen);
  if (!value) value = wr_gen_float_constant(gen, source, is_signed ? number : fabs(number));
  return wr_gen_emit(gen, opcode, type, WR_WORDS(value));
}

uint32_t wr_gen_conversion(wr_gen *gen, uint32_t type) {
  if (!wr_type_component_count(gen->module, type) || wr_type_is_bool(gen->module, type)) return 0;
  if (wr_type_is_float(gen->module, type)) return to_float(gen, type);
  if (WR_HAS(gen, FLOATS) && wr_gen_chance(gen, 45)) return from_float(gen, type);
  uint32_t source = any_integer_like(gen, type);
  if (source == type) return 0;
  uint32_t value = wr_gen_value(gen, source);
  if (WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 40))
    return wr_gen_emit(gen, WR_PICK_WORD(gen, SpvOpSatConvertSToU, SpvOpSatConvertUToS), type,
                       WR_WORDS(value));
  return wr_gen_convert_integer(gen, value, type);
}

// A vector or scalar of the component with that many bits in all, or 0.
static uint32_t type_with_bits(wr_gen *gen, uint32_t component, uint32_t bits) {
  uint32_t width = wr_type_width(gen->module, component);
  if (bits % width || bits / width > 4) return 0;
  return wr_builder_type_vector(&gen->builder, component, bits / width);
}

uint32_t wr_gen_bitcast(wr_gen *gen, uint32_t type) {
  uint32_t width = wr_type_width(gen->module, type);
  uint32_t bits = width * wr_type_component_count(gen->module, type);
  bool is_float = wr_type_is_float(gen->module, type);
  if (!bits || (is_float && gen->mode.exact)) return 0;
  if (is_float) {
    uint32_t integer = wr_gen_chance(gen, 50)
                           ? WR_PICK_ITEM(gen, gen->integer_types)
                           : wr_gen_integer_type(gen, WR_MAX(width, 32), wr_gen_chance(gen, 50), 1);
    uint32_t source = type_with_bits(gen, integer, bits);
    if (!source) return 0;
    uint32_t value = gen->mode.constant && WR_HAS(gen, EDGE_FLOATS)
                         ? wr_gen_constant(gen, source)
                         : WR_EMIT(gen, Bitcast, source, wr_gen_constant(gen, type));
    return wr_gen_set_span(gen, WR_EMIT(gen, Bitcast, type, value), WR_SPAN_ROUGH);
  }
  // Only a constant's bits are all certain: a computed zero has either sign.
  if (WR_HAS(gen, FLOATS) && wr_gen_chance(gen, 25)) {
    uint32_t source = type_with_bits(gen, wr_gen_any_float_type(gen), bits);
    if (source) return WR_EMIT(gen, Bitcast, type, wr_gen_constant(gen, source));
  }
  uint32_t source = type_with_bits(gen, WR_PICK_ITEM(gen, gen->integer_types), bits);
  if (!source || source == type)
    source = wr_gen_integer_type(gen, width, !wr_type_is_signed(gen->module, type), bits / width);
  bool chains = WR_HAS(gen, CHAINS) && wr_gen_has_room(gen) && wr_gen_chance(gen, 40);
  return WR_EMIT(gen, Bitcast, type,
                 chains ? wr_gen_bitcast(gen, source) : wr_gen_value(gen, source));
}

uint32_t wr_gen_packing(wr_gen *gen, uint32_t type) {
  static const struct {
    uint32_t pack, unpack, count;
  } packings[] = {
      {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 4},
      {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 4},
      {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 2},
      {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 2},
      {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 2},
  };
  if (WR_HAS(gen, KERNEL) || wr_type_width(gen->module, type) != 32) return 0;
  size_t row = wr_gen_below(gen, WR_COUNT_OF(packings));
  uint32_t vector = wr_gen_float_type(gen, 32, packings[row].count);
  if (type == gen->uint_type) {
    // Between 0 and 1, a device may round either way.
    uint32_t whole = wr_gen_float_constant(gen, vector, wr_gen_between(gen, -2, 3));
    return wr_gen_emit_extended(gen, WR_GLSL_SET, packings[row].pack, type, WR_WORDS(whole));
  }
  if (type != vector || gen->mode.exact) return 0;
  uint32_t word = wr_gen_value(gen, gen->uint_type);
  return wr_gen_set_span(
      gen, wr_gen_emit_extended(gen, WR_GLSL_SET, packings[row].unpack, type, WR_WORDS(word)),
      WR_SPAN_ROUGH);
}
