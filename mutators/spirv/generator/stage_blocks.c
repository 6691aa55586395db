// Inputs and outputs of a stage that are more than a vector: blocks, structs, arrays and matrices,
// in some stages with an element for each vertex. The case gives them no data.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

enum { LOCATION_LIMIT = 24, PATCH_VERTICES = 3 };

static bool is_passed_between_stages(wr_gen *gen, uint32_t type, bool takes_structs) {
  if (wr_module_opcode_of(gen->module, type) == SpvOpTypeStruct && !takes_structs) return false;
  for (uint32_t i = 0;
       wr_gen_is_aggregate(gen, type) && i < wr_type_element_count(gen->module, type); i++) {
    if (!is_passed_between_stages(gen, wr_type_element(gen->module, type, i), takes_structs))
      return false;
  }
  uint32_t width = wr_type_width(gen->module, type);
  if (width == 16 && !wr_gen_may_require(gen, SpvCapabilityStorageInputOutput16)) return false;
  if (width == 16) wr_gen_require(gen, SpvCapabilityStorageInputOutput16);
  return wr_gen_is_aggregate(gen, type) || width == 16 || width == 32;
}

// 0 where the stage has the variable once.
static uint32_t vertex_count(const wr_gen *gen, uint32_t storage) {
  bool is_input = storage == SpvStorageClassInput;
  switch (gen->stage) {
  case SpvExecutionModelGeometry: return is_input ? wr_gen_primitive_vertices(gen) : 0;
  case SpvExecutionModelTessellationEvaluation: return is_input ? PATCH_VERTICES : 0;
  case SpvExecutionModelTessellationControl: return is_input ? PATCH_VERTICES : 1;
  case SpvExecutionModelMeshEXT: return !is_input;
  default: return 0;
  }
}

// The variable, or where it has one for each vertex, an element of it.
static wr_gen_place *vertex_place(wr_gen *gen, uint32_t variable, uint32_t type) {
  wr_gen_place *place = wr_gen_variable_place(gen, variable);
  uint32_t count = vertex_count(gen, place->storage);
  if (count) WR_PUSH(gen->arena, &place->indices, wr_gen_u32(gen, wr_gen_below(gen, count)));
  place->type = type;
  place->writable = place->storage == SpvStorageClassOutput;
  return place;
}

static wr_gen_place *new_variable(wr_gen *gen, uint32_t storage, uint32_t type) {
  uint32_t count = vertex_count(gen, storage), whole = type;
  if (count)
    whole = wr_builder_add_global(&gen->builder, SpvOpTypeArray, 0,
                                  WR_WORDS(type, wr_gen_u32(gen, count)));
  return vertex_place(gen, wr_gen_global_variable(gen, storage, whole), type);
}

static uint32_t new_block(wr_gen *gen, wr_words members) {
  uint32_t block = wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, members);
  wr_gen_decorate(gen, block, SpvDecorationBlock);
  return block;
}

uint32_t wr_gen_per_primitive_block(wr_gen *gen, uint32_t built_in, uint32_t type) {
  uint32_t block = new_block(gen, WR_WORDS(type));
  wr_builder_decorate_member(&gen->builder, block, 0, WR_WORDS(SpvDecorationBuiltIn, built_in));
  wr_builder_decorate_member(&gen->builder, block, 0, WR_WORDS(SpvDecorationPerPrimitiveEXT));
  uint32_t variable = new_variable(gen, SpvStorageClassOutput, block)->root;
  wr_gen_decorate(gen, variable, SpvDecorationPerPrimitiveEXT);
  return variable;
}

wr_gen_place *wr_gen_per_vertex_member(wr_gen *gen, uint32_t storage, uint32_t built_in) {
  static const struct {
    uint32_t built_in;
    const char *type;
  } members[] = {{SpvBuiltInPosition, "f4"},
                 {SpvBuiltInPointSize, "f"},
                 {SpvBuiltInClipDistance, "f[2"},
                 {SpvBuiltInCullDistance, "f[3"}};
  uint32_t index = 0;
  while (index < WR_COUNT_OF(members) && members[index].built_in != built_in) index++;
  if (index == WR_COUNT_OF(members)) return NULL;
  wr_gen_place **block = &gen->per_vertex[storage == SpvStorageClassOutput];
  if (!*block) {
    wr_words types = {0};
    for (size_t i = 0; i < WR_COUNT_OF(members); i++)
      WR_PUSH(gen->arena, &types, wr_gen_type_from_letters(gen, members[i].type));
    *block = new_variable(gen, storage, new_block(gen, types));
    for (uint32_t i = 0; i < types.count; i++)
      wr_builder_decorate_member(&gen->builder, (*block)->type, i,
                                 WR_WORDS(SpvDecorationBuiltIn, members[i].built_in));
  }
  wr_gen_place *member =
      vertex_place(gen, (*block)->root, wr_type_element(gen->module, (*block)->type, index));
  WR_PUSH(gen->arena, &member->indices, wr_gen_u32(gen, index));
  return member;
}

// A block's members may have locations of their own.
static void locate(wr_gen *gen, const wr_gen_place *place, bool is_by_member, uint32_t *next) {
  for (uint32_t i = 0; i < (is_by_member ? wr_type_element_count(gen->module, place->type) : 1);
       i++) {
    wr_words decoration = WR_WORDS(SpvDecorationLocation, *next);
    if (is_by_member)
      wr_builder_decorate_member(&gen->builder, place->type, i, decoration);
    else
      wr_builder_decorate(&gen->builder, place->root, decoration);
    *next += wr_gen_leaf_count(gen, is_by_member ? wr_type_element(gen->module, place->type, i)
                                                 : place->type);
  }
}

static wr_gen_place *located_place(wr_gen *gen, uint32_t storage) {
  bool is_input = storage == SpvStorageClassInput;
  bool takes_structs = is_input ? !WR_HAS(gen, VERTEX) : !WR_HAS(gen, FRAGMENT);
  uint32_t *next = is_input ? &gen->input_locations : &gen->output_locations;
  uint32_t type = wr_gen_chance(gen, 60) ? wr_gen_aggregate_type(gen) : wr_gen_any_type(gen);
  bool is_colour = !is_input && !takes_structs;
  if (*next > LOCATION_LIMIT || !is_passed_between_stages(gen, type, takes_structs) ||
      (is_colour && !wr_type_component_count(gen->module, type)))
    return NULL;
  bool is_block = takes_structs && wr_gen_chance(gen, 50);
  if (is_block) type = new_block(gen, WR_WORDS(wr_gen_float_type(gen, 32, 2), type));
  wr_gen_place *place = new_variable(gen, storage, type);
  locate(gen, place, is_block && wr_gen_chance(gen, 50), next);
  if (is_input && WR_HAS(gen, FRAGMENT)) wr_gen_decorate(gen, place->root, SpvDecorationFlat);
  return place;
}

static bool read_input(wr_gen *gen) {
  bool is_built_in = vertex_count(gen, SpvStorageClassInput) && wr_gen_chance(gen, 30);
  wr_gen_place *place =
      is_built_in ? wr_gen_per_vertex_member(gen, SpvStorageClassInput, SpvBuiltInPosition)
                  : located_place(gen, SpvStorageClassInput);
  if (!place) return false;
  wr_gen_offer_place(gen, place);
  uint32_t value =
      wr_gen_read(gen, wr_gen_pointer(gen, place, wr_gen_chance(gen, 40) ? place->type : 0, false));
  wr_gen_offer(gen, value);
  return true;
}

static bool write_output(wr_gen *gen) {
  wr_gen_place *place = located_place(gen, SpvStorageClassOutput);
  if (!place) return false;
  bool is_whole = wr_gen_chance(gen, 60);
  wr_gen_store_into(gen, place, is_whole ? place->type : 0);
  // A mesh shader cannot read its outputs, and emitting a vertex undefines them.
  if (is_whole && wr_gen_is_among_stages(gen, "vert frag tese")) wr_gen_offer_place(gen, place);
  return true;
}

bool wr_gen_stage_aggregate(wr_gen *gen) {
  if (gen->is_guest || !wr_gen_is_among_stages(gen, "vert frag geom tesc tese mesh")) return false;
  return gen->stage != SpvExecutionModelMeshEXT && wr_gen_chance(gen, 50) ? read_input(gen)
                                                                          : write_output(gen);
}
