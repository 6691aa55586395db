// Reading inputs and writing outputs. Each output has memory of its own, so a value that is
// undefined or inexact spoils no other.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

static bool fits_location(const wr_gen *gen, uint32_t type) {
  return wr_type_component_count(gen->module, type) && wr_type_width(gen->module, type) == 32;
}

static uint32_t add_location(wr_gen *gen, uint32_t storage, uint32_t type, uint32_t *locations) {
  uint32_t variable = wr_gen_global_variable(gen, storage, type);
  wr_builder_decorate(&gen->builder, variable, WR_WORDS(SpvDecorationLocation, *locations));
  *locations += wr_gen_is_aggregate(gen, type) ? wr_type_element_count(gen->module, type) : 1;
  return variable;
}

uint32_t wr_gen_location_variable(wr_gen *gen, uint32_t type) {
  uint32_t location = gen->input_locations;
  uint32_t variable = add_location(gen, SpvStorageClassInput, type, &gen->input_locations);
  uint32_t element = wr_gen_is_aggregate(gen, type) ? wr_type_element(gen->module, type, 0) : type;
  if (WR_HAS(gen, FRAGMENT) && !wr_type_is_float(gen->module, element))
    wr_gen_decorate(gen, variable, SpvDecorationFlat);
  for (; location < gen->input_locations; location++)
    WR_PUSH(gen->arena, &gen->ports,
            (wr_gen_port){.kind = WR_RESOURCE(LOCATION), .binding = location, .type = element});
  return variable;
}

// A kernel's table of constants.
static wr_gen_place *constant_table(wr_gen *gen, uint32_t element) {
  uint32_t type = wr_gen_array_type(gen, element, 2), storage = SpvStorageClassUniformConstant;
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, storage, type),
           contents = wr_gen_constant(gen, type);
  wr_gen_place *place =
      wr_gen_variable_place(gen, wr_builder_add_global(&gen->builder, SpvOpVariable, pointer,
                                                       WR_WORDS(storage, contents)));
  wr_gen_decorate(gen, place->root, SpvDecorationConstant);
  place->writable = false;
  return place;
}

static wr_gen_place *new_input_place(wr_gen *gen, uint32_t type) {
  uint32_t whole = type;
  if (WR_HAS(gen, KERNEL) && !gen->is_guest && fits_location(gen, type) && wr_gen_chance(gen, 10))
    return constant_table(gen, type);
  bool has_locations = WR_HAS(gen, FRAGMENT) || WR_HAS(gen, VERTEX);
  if (has_locations && fits_location(gen, type) && wr_gen_chance(gen, 65)) {
    if (wr_gen_chance(gen, 40)) whole = wr_gen_array_type(gen, type, 3);
    wr_gen_place *place = WR_NEW(gen->arena, wr_gen_place);
    *place = (wr_gen_place){wr_gen_location_variable(gen, whole), whole, SpvStorageClassInput};
    return place;
  }
  uint32_t container =
      wr_gen_chance(gen, WR_HAS(gen, UNIFORMS) ? 50 : 25) ? wr_gen_container_type(gen, type) : 0;
  wr_gen_buffer_role role = WR_BUFFER_INPUT;
  if (WR_HAS(gen, UNIFORMS) && wr_gen_chance(gen, 50))
    role = wr_gen_chance(gen, 70) ? WR_BUFFER_UNIFORM : WR_BUFFER_PUSH_CONSTANTS;
  return wr_gen_buffer_place(gen, role, container ? container : whole);
}

static uint32_t converted_input(wr_gen *gen, uint32_t type) {
  if (!wr_type_component_count(gen->module, type)) return 0;
  if (wr_type_is_float(gen->module, type)) return wr_gen_float_from_integer(gen, type);
  uint32_t words = wr_gen_shaped_like(gen, gen->uint_type, type);
  if (words == type) return 0;
  uint32_t value = wr_gen_value(gen, words);
  if (!wr_type_is_bool(gen->module, type)) return wr_gen_convert_integer(gen, value, type);
  return WR_EMIT(gen, ULessThan, type, value, wr_builder_constant(&gen->builder, words, 5));
}

uint32_t wr_gen_input(wr_gen *gen, uint32_t type) {
  // A float in a buffer could be anything.
  bool must_convert = gen->mode.exact && wr_type_is_float(gen->module, type);
  wr_gen_place *place = must_convert ? NULL : new_input_place(gen, type);
  if (!place) return converted_input(gen, type);
  if (place->type != type) WR_PUSH(gen->arena, &gen->places, place);
  return wr_gen_read_part(gen, place, type);
}

uint32_t wr_gen_built_in_variable(wr_gen *gen, uint32_t built_in, uint32_t storage, uint32_t type) {
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationBuiltIn &&
        each->operands[2] == built_in)
      return each->operands[0];
  }
  uint32_t variable = wr_gen_global_variable(gen, storage, type);
  wr_builder_decorate(&gen->builder, variable, WR_WORDS(SpvDecorationBuiltIn, built_in));
  return variable;
}

static uint32_t descriptor_count(wr_gen *gen, uint32_t length) {
  if (!WR_HAS(gen, SPEC_CONSTANTS) || wr_gen_chance(gen, 70)) return wr_gen_u32(gen, length);
  return wr_builder_add_global(&gen->builder, SpvOpSpecConstant, gen->uint_type, WR_WORDS(length));
}

uint32_t wr_gen_descriptor_array(wr_gen *gen, uint32_t element, uint32_t length) {
  if (wr_gen_chance(gen, 80) || !wr_gen_may_require(gen, SpvCapabilityRuntimeDescriptorArray))
    return wr_builder_add_global(&gen->builder, SpvOpTypeArray, 0,
                                 WR_WORDS(element, descriptor_count(gen, length)));
  wr_gen_require(gen, SpvCapabilityRuntimeDescriptorArray);
  return wr_builder_add_global(&gen->builder, SpvOpTypeRuntimeArray, 0, WR_WORDS(element));
}

// Splitting an array of descriptors needs every index into it to be constant.
uint32_t wr_gen_descriptor_index(wr_gen *gen, uint32_t length) {
  return gen->salt & 1 ? wr_gen_index(gen, length) : wr_gen_u32(gen, wr_gen_below(gen, length));
}

// Reads from an array of uniform blocks.
uint32_t wr_gen_descriptor_load(wr_gen *gen, uint32_t type) {
  if (!fits_location(gen, type) || gen->mode.exact || gen->binding_count > 3) return 0;
  uint32_t block = wr_gen_laid_out_struct(gen, WR_WORDS(type, type), true);
  uint32_t length = (uint32_t)wr_gen_between(gen, 1, 3);
  wr_gen_decorate(gen, block, SpvDecorationBlock);
  uint32_t array = wr_gen_descriptor_array(gen, block, length);
  uint32_t variable = wr_gen_global_variable(gen, SpvStorageClassUniform, array);
  uint32_t binding = wr_gen_bind(gen, variable, length);
  for (uint32_t i = 0; i < length; i++)
    WR_PUSH(gen->arena, &gen->ports,
            (wr_gen_port){WR_RESOURCE(BUFFER), 0, binding, i, block, true});
  wr_gen_require(gen, SpvCapabilityUniformBufferArrayDynamicIndexing);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassUniform, type);
  uint32_t index = wr_gen_descriptor_index(gen, length);
  return wr_gen_read(gen, WR_EMIT(gen, AccessChain, pointer, variable, index,
                                  wr_gen_u32(gen, wr_gen_below(gen, 2))));
}

// The value as 32-bit numbers, which every buffer can hold.
static uint32_t widened(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  if (wr_type_is_float(gen->module, type))
    return WR_EMIT(gen, FConvert,
                   wr_gen_float_type(gen, 32, wr_type_component_count(gen->module, type)), value);
  uint32_t words = wr_gen_shaped_like(gen, gen->uint_type, type);
  if (!wr_type_is_bool(gen->module, type)) return wr_gen_convert_integer(gen, value, words);
  uint32_t one = wr_builder_constant(&gen->builder, words, 1);
  return WR_EMIT(gen, Select, words, value, one, wr_builder_constant(&gen->builder, words, 0));
}

static bool has_output_locations(const wr_gen *gen) {
  return (WR_HAS(gen, FRAGMENT) || WR_HAS(gen, VERTEX) ||
          gen->stage == SpvExecutionModelTessellationEvaluation ||
          gen->stage == SpvExecutionModelMeshEXT) &&
         gen->output_locations < 8;
}

// A mesh shader's outputs are arrays, with an element for its one vertex.
static uint32_t output_location(wr_gen *gen, uint32_t type) {
  bool is_arrayed = gen->stage == SpvExecutionModelMeshEXT;
  uint32_t variable =
      add_location(gen, SpvStorageClassOutput, is_arrayed ? wr_gen_array_type(gen, type, 1) : type,
                   &gen->output_locations);
  if (!is_arrayed) return variable;
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassOutput, type);
  return WR_EMIT(gen, AccessChain, pointer, variable, wr_gen_u32(gen, 0));
}

static void output_leaf(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  if (has_output_locations(gen) && fits_location(gen, type) && wr_gen_chance(gen, 60)) {
    wr_gen_write(gen, output_location(gen, type), value);
    return;
  }
  wr_gen_place *place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type);
  if (!place && wr_type_width(gen->module, type) < 32) output_leaf(gen, widened(gen, value));
  if (!place) return;
  uint32_t pointer = wr_gen_pointer(gen, place, type, true);
  // Or only the last of several passes would show.
  bool may_repeat = gen->site.repeats > 1 || gen->site.function != gen->main;
  if (may_repeat && wr_gen_chance(gen, 55))
    value = wr_gen_combine(gen, wr_gen_read(gen, pointer), value);
  wr_gen_write(gen, pointer, value);
}

static void collect_leaves(wr_gen *gen, uint32_t whole, uint32_t type, wr_words path,
                           wr_words *leaves) {
  if (wr_type_component_count(gen->module, type)) {
    wr_words operands = WR_WORDS(whole);
    WR_APPEND(gen->arena, &operands, path.items, path.count);
    WR_PUSH(gen->arena, leaves,
            path.count ? wr_gen_emit(gen, SpvOpCompositeExtract, type, operands) : whole);
    return;
  }
  uint32_t count = wr_type_element_count(gen->module, type), kept = wr_gen_below(gen, count);
  for (uint32_t i = 0; i < count; i++) {
    // A part that nothing reads is work for the passes that remove it.
    if (i != kept && wr_gen_chance(gen, 25)) continue;
    wr_words deeper = {path.items, path.count, 0};
    WR_PUSH(gen->arena, &deeper, i);
    collect_leaves(gen, whole, wr_type_element(gen->module, type, i), deeper, leaves);
  }
}

// Scalars of one type go out together, as a vector.
static void output_leaves(wr_gen *gen, wr_words leaves) {
  while (leaves.count) {
    uint32_t first = leaves.items[--leaves.count], type = wr_gen_type_of(gen, first);
    wr_words group = WR_WORDS(first);
    for (size_t i = leaves.count; i-- && group.count < 4 && !wr_gen_is_vector(gen, type);) {
      if (wr_gen_type_of(gen, leaves.items[i]) != type) continue;
      WR_PUSH(gen->arena, &group, leaves.items[i]);
      WR_REMOVE_AT(&leaves, i);
    }
    uint32_t vector = wr_builder_type_vector(&gen->builder, type, (uint32_t)group.count);
    output_leaf(gen,
                group.count > 1 ? wr_gen_emit(gen, SpvOpCompositeConstruct, vector, group) : first);
  }
}

static bool has_outputs(const wr_gen *gen) {
  return !gen->is_guest && !gen->site.is_ignored &&
         (!WR_HAS(gen, KERNEL) || gen->site.function == gen->main);
}

void wr_gen_output(wr_gen *gen, uint32_t value) {
  wr_words leaves = {0};
  if (has_outputs(gen))
    collect_leaves(gen, value, wr_gen_type_of(gen, value), WR_NO_WORDS, &leaves);
  output_leaves(gen, leaves);
}

static void collect_place(wr_gen *gen, wr_gen_place *place, wr_words *leaves) {
  if (!place->dirty || place->buffer || place->storage == SpvStorageClassCrossWorkgroup) return;
  place->dirty = false;
  uint32_t part = wr_gen_chance(gen, 70) ? place->type : 0;
  uint32_t value = wr_gen_read(gen, wr_gen_pointer(gen, place, part, false));
  collect_leaves(gen, value, wr_gen_type_of(gen, value), WR_NO_WORDS, leaves);
}

void wr_gen_flush(wr_gen *gen, const wr_gen_scope *mark) {
  if (!has_outputs(gen)) return;
  wr_words leaves = {0};
  for (const wr_gen_scope *scope = gen->scope; scope->depth > mark->depth; scope = scope->outer) {
    if (scope->place) collect_place(gen, scope->place, &leaves);
    if (!scope->value || wr_gen_facts_of(gen, scope->value)->used) continue;
    wr_gen_facts_of(gen, scope->value)->used = true;
    collect_leaves(gen, scope->value, wr_gen_type_of(gen, scope->value), WR_NO_WORDS, &leaves);
  }
  output_leaves(gen, leaves);
}

void wr_gen_flush_globals(wr_gen *gen) {
  wr_words leaves = {0};
  for (size_t i = 0; i < gen->places.count; i++) collect_place(gen, gen->places.items[i], &leaves);
  output_leaves(gen, leaves);
}
