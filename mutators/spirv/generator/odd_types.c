// Types that passes rarely meet. Only a detour takes their values further than this file.
#include "core/spirv/newer_names.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"
#include "mutators/spirv/newer_capabilities.h"

static uint32_t perhaps_detoured(wr_gen *gen, uint32_t value) {
  return !gen->is_portable && !gen->is_guest && wr_gen_chance(gen, 40) ? wr_gen_detour(gen, value)
                                                                       : value;
}

static uint32_t element_pointer(wr_gen *gen, uint32_t variable, uint32_t element, uint32_t index) {
  return WR_EMIT(gen, AccessChain,
                 wr_builder_type_pointer(&gen->builder, SpvStorageClassFunction, element), variable,
                 index);
}

uint32_t wr_gen_edit_in_variable(wr_gen *gen, uint32_t composite, uint32_t element,
                                 uint32_t count) {
  uint32_t variable = wr_gen_local_variable(gen, wr_gen_type_of(gen, composite));
  wr_gen_write(gen, variable, composite);
  for (int accesses = wr_gen_between(gen, 1, 2); accesses; accesses--) {
    uint32_t pointer =
        element_pointer(gen, variable, element, wr_gen_u32(gen, wr_gen_below(gen, count)));
    if (wr_gen_chance(gen, 50))
      wr_gen_write(gen, pointer, wr_gen_value(gen, element));
    else
      wr_gen_offer(gen, wr_gen_read(gen, pointer));
  }
  return wr_gen_read(gen, variable);
}

// A whole array is loaded from a uniform block for the sake of one element.
static uint32_t from_uniform_array(wr_gen *gen, uint32_t type, uint32_t length) {
  uint32_t array = wr_builder_add_global(&gen->builder, SpvOpTypeArray, 0, WR_WORDS(type, length));
  uint32_t block = wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, WR_WORDS(array));
  wr_builder_decorate(&gen->builder, array, WR_WORDS(SpvDecorationArrayStride, 16));
  wr_builder_decorate_member(&gen->builder, block, 0, WR_WORDS(SpvDecorationOffset, 0));
  wr_gen_decorate(gen, block, SpvDecorationBlock);
  uint32_t variable = wr_gen_global_variable(gen, SpvStorageClassUniform, block);
  wr_gen_bind(gen, variable, 1);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassUniform, array);
  uint32_t whole =
      wr_gen_read(gen, WR_EMIT(gen, AccessChain, pointer, variable, wr_gen_u32(gen, 0)));
  return WR_EMIT(gen, CompositeExtract, type, whole, wr_gen_below(gen, 2));
}

uint32_t wr_gen_through_odd_array(wr_gen *gen, uint32_t type) {
  if (gen->mode.exact || !wr_type_component_count(gen->module, type)) return 0;
  // Scalar replacement stops at 100 elements.
  uint32_t length = WR_HAS(gen, SPEC_CONSTANTS)
                        ? wr_gen_spec_number(gen, gen->uint_type, 2, 2)
                        : wr_gen_u32(gen, WR_PICK_WORD(gen, 5, 17, 33, 100, 101));
  if (WR_HAS(gen, UNIFORMS) && wr_type_width(gen->module, type) == 32 && !gen->is_portable &&
      gen->binding_count < 4 && wr_gen_chance(gen, 50))
    return from_uniform_array(gen, type, length);
  uint32_t array = wr_builder_add_global(&gen->builder, SpvOpTypeArray, 0, WR_WORDS(type, length));
  uint32_t variable = wr_gen_local_variable(gen, array), place = wr_gen_below(gen, 2);
  bool is_whole = wr_gen_chance(gen, 75);
  uint32_t index = is_whole ? wr_gen_member_index(gen, place) : wr_gen_index(gen, 2);
  uint32_t element = element_pointer(gen, variable, type, index);
  if (wr_gen_chance(gen, 30))
    WR_EMIT(gen, Store, 0, variable,
            wr_builder_declare(&gen->builder, SpvOpConstantNull, array, WR_NO_WORDS));
  wr_gen_write(gen, element, wr_gen_value(gen, type));
  if (!is_whole) return wr_gen_read(gen, element);
  uint32_t whole = wr_gen_read(gen, variable);
  if (wr_gen_chance(gen, 50))
    whole = WR_EMIT(gen, CompositeInsert, array, wr_gen_constant(gen, type), whole, !place);
  whole = perhaps_detoured(gen, whole);
  if (wr_gen_chance(gen, 40)) return WR_EMIT(gen, CompositeExtract, type, whole, place);
  uint32_t copy = wr_gen_local_variable(gen, array);
  wr_gen_write(gen, copy, whole);
  return wr_gen_read(gen, element_pointer(gen, copy, type, index));
}

static uint32_t long_vector_type(wr_gen *gen, uint32_t scalar, uint32_t count) {
  if (!WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 30))
    return wr_builder_declare(&gen->builder, SpvOpTypeVectorIdEXT, 0,
                              WR_WORDS(scalar, wr_gen_u32(gen, count)));
  return wr_builder_type_vector(&gen->builder, scalar, count);
}

static uint32_t long_vector_step(wr_gen *gen, uint32_t vector, uint32_t scalar, uint32_t count) {
  uint32_t type = wr_gen_type_of(gen, vector);
  wr_words operands = {0};
  if (wr_gen_chance(gen, 25)) return wr_gen_edit_in_variable(gen, vector, scalar, count);
  if (wr_gen_chance(gen, 35))
    return WR_EMIT(gen, CompositeInsert, type, wr_gen_value(gen, scalar), vector,
                   wr_gen_below(gen, count));
  while (operands.count < count) WR_PUSH(gen->arena, &operands, wr_gen_constant(gen, scalar));
  uint32_t constant = wr_builder_declare(&gen->builder, SpvOpConstantComposite, type, operands);
  if (wr_gen_is_vector(gen, type) && wr_gen_chance(gen, 40)) {
    WR_FOREACH(operand, &operands) *operand = wr_gen_below(gen, 2 * count);
    WR_INSERT_AT(gen->arena, &operands, 0, constant);
    WR_INSERT_AT(gen->arena, &operands, wr_gen_below(gen, 2), vector);
    return wr_gen_emit(gen, SpvOpVectorShuffle, type, operands);
  }
  uint32_t opcode =
      WR_PICK_WORD(gen, SpvOpIAdd, SpvOpISub, SpvOpIMul) + wr_type_is_float(gen->module, scalar);
  return wr_gen_emit(gen, opcode, type, WR_WORDS(vector, constant));
}

uint32_t wr_gen_through_long_vector(wr_gen *gen, uint32_t type) {
  uint32_t capability = WR_HAS(gen, KERNEL) ? SpvCapabilityVector16 : WR_LONG_VECTOR;
  if (gen->mode.exact || !wr_type_is_scalar(gen->module, type) || type == gen->bool_type ||
      !(WR_HAS(gen, KERNEL) ? wr_profile_takes_capability(gen->profile, capability)
                            : wr_gen_version_from(gen, 3) && wr_gen_may_require(gen, capability)))
    return 0;
  wr_gen_require(gen, capability);
  uint32_t count = WR_HAS(gen, KERNEL) ? WR_PICK_WORD(gen, 8, 16) : WR_PICK_WORD(gen, 5, 7, 8, 16);
  uint32_t wide = long_vector_type(gen, type, count);
  uint32_t choices[] = {wr_gen_value(gen, type), wr_gen_constant(gen, type)};
  wr_words parts = {0};
  while (parts.count < count) WR_PUSH(gen->arena, &parts, WR_RANDOM_PICK(gen->random, choices));
  uint32_t vector = wr_gen_emit(gen, SpvOpCompositeConstruct, wide, parts);
  for (int steps = wr_gen_between(gen, 1, 3); steps; steps--)
    vector = long_vector_step(gen, vector, type, count);
  uint32_t part = WR_EMIT(gen, CompositeExtract, type, vector, wr_gen_below(gen, count));
  return wr_gen_set_span(gen, part, WR_SPAN_ROUGH);
}

// It has no arithmetic, and a pass may take it for the IEEE type of its width.
bool wr_gen_encoded_float(wr_gen *gen) {
  static const struct {
    uint32_t capability, width, encoding;
  } encodings[] = {
      {WR_BFLOAT16_TYPE, 16, SpvFPEncodingBFloat16KHR},
      {WR_FLOAT8, 8, SpvFPEncodingFloat8E4M3EXT},
      {WR_FLOAT8, 8, SpvFPEncodingFloat8E5M2EXT},
  };
  size_t row = wr_gen_chance(gen, 50) ? 0 : 1 + wr_gen_below(gen, 2);
  if (!wr_gen_may_require(gen, encodings[row].capability)) return false;
  wr_gen_require(gen, encodings[row].capability);
  uint32_t width = encodings[row].width, wide = wr_gen_float_type(gen, 32, 1);
  uint32_t type = wr_builder_declare(&gen->builder, SpvOpTypeFloat, 0,
                                     WR_WORDS(width, encodings[row].encoding));
  // Near 1 in each of these encodings, and in a half.
  uint32_t bits = (uint32_t)wr_gen_between(gen, 0x38, 0x43) << (width - 8);
  uint32_t value = wr_builder_declare(&gen->builder, SpvOpConstant, type, WR_WORDS(bits));
  if (wr_gen_chance(gen, 60)) {
    uint32_t converted = WR_EMIT(gen, FConvert, type, wr_gen_value(gen, wide));
    if (width == 8 && wr_gen_chance(gen, 50))
      wr_gen_decorate(gen, converted, SpvDecorationSaturatedToLargestFloat8NormalConversionEXT);
    value = WR_EMIT(gen, Select, type, wr_gen_value(gen, gen->bool_type), converted, value);
  }
  value = perhaps_detoured(gen, value);
  uint32_t integer = wr_gen_integer_type(gen, 32, true, 1);
  bool is_constant = wr_module_opcode_of(gen->module, value) == SpvOpConstant;
  wr_gen_output(gen, is_constant && wr_gen_chance(gen, 50)
                         ? WR_EMIT(gen, ConvertFToS, integer, value)
                         : WR_EMIT(gen, FConvert, wide, value));
  return true;
}
