// Copies of aggregates, whole or gathered from their parts, for the pass that propagates them.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

static wr_gen_place *place_to_copy(wr_gen *gen) {
  wr_gen_place *place = wr_gen_chance(gen, 40) ? wr_gen_find_place(gen, 0, false) : NULL;
  if (place && wr_gen_is_aggregate(gen, place->type)) return place;
  uint32_t type = wr_gen_chance(gen, 50) ? wr_gen_aggregate_type(gen)
                                         : wr_gen_array_type(gen, wr_gen_numeric_type(gen), 2);
  bool is_uniform = WR_HAS(gen, UNIFORMS) && wr_gen_chance(gen, 50);
  place = wr_gen_chance(gen, 35)
              ? wr_gen_buffer_place(gen, is_uniform ? WR_BUFFER_UNIFORM : WR_BUFFER_INPUT, type)
              : NULL;
  return place ? place : wr_gen_new_place(gen, type);
}

static uint32_t assembled(wr_gen *gen, uint32_t type, wr_words parts) {
  if (wr_gen_chance(gen, 60)) return wr_gen_emit(gen, SpvOpCompositeConstruct, type, parts);
  uint32_t value = wr_gen_filler(gen, type), first = wr_gen_chance(gen, 80) ? 0 : 1;
  for (uint32_t i = 0; i < parts.count; i++) {
    uint32_t index = (first + i) % parts.count;
    value = WR_EMIT(gen, CompositeInsert, type, parts.items[index], value, index);
  }
  return value;
}

// An array of the value's parts, mostly in their order: a copy in all but its type, or nearly one.
// Some parts may be those of `other`, which has the same type.
static uint32_t gathered(wr_gen *gen, uint32_t whole, uint32_t other) {
  uint32_t type = wr_gen_type_of(gen, whole), count = wr_type_element_count(gen->module, type);
  uint32_t first = count ? wr_type_element(gen->module, type, 0) : type;
  if (!count || wr_gen_leaf_count(gen, first) > 2)
    return wr_gen_rebuild(gen, whole, wr_gen_plain_type(gen, type));
  uint32_t element = wr_gen_plain_type(gen, first);
  if (count > 1 && wr_gen_chance(gen, 15)) count--;
  wr_words parts = {0};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t member = wr_type_element(gen->module, type, i);
    bool in_order = wr_gen_contains(gen, member, first) && wr_gen_chance(gen, 90);
    uint32_t from = wr_gen_chance(gen, 40) ? other : whole;
    wr_words operands = in_order ? WR_WORDS(from, i) : WR_WORDS(from);
    uint32_t part = wr_gen_path(gen, in_order ? member : type, first, &operands);
    part = wr_gen_emit(gen, SpvOpCompositeExtract, part, operands);
    WR_PUSH(gen->arena, &parts, wr_gen_rebuild(gen, part, element));
  }
  return assembled(gen, wr_gen_array_type(gen, element, count), parts);
}

static uint32_t gathered_copy(wr_gen *gen, wr_gen_place *source) {
  uint32_t pointer = wr_gen_pointer(gen, source, wr_gen_chance(gen, 60) ? source->type : 0, false);
  uint32_t whole = wr_gen_read(gen, pointer),
           type = wr_type_pointee(gen->module, wr_gen_type_of(gen, pointer)), other = whole;
  if (wr_gen_chance(gen, 35)) {
    bool is_sibling = type != source->type || wr_gen_plain_type(gen, type) != type;
    wr_gen_place *second = is_sibling ? source : wr_gen_new_local(gen, type);
    other = wr_gen_rebuild(gen, wr_gen_read(gen, wr_gen_pointer(gen, second, type, false)), type);
  }
  uint32_t value = gathered(gen, whole, other);
  uint32_t variable = wr_gen_local_variable(gen, wr_gen_type_of(gen, value));
  wr_gen_write(gen, variable, value);
  return variable;
}

static uint32_t whole_copy(wr_gen *gen, wr_gen_place *source) {
  uint32_t type = wr_gen_plain_type(gen, source->type);
  if (WR_HAS(gen, TWINS) && wr_gen_chance(gen, 50)) type = wr_gen_twin_type(gen, type);
  uint32_t variable = wr_gen_local_variable(gen, type);
  uint32_t pointer = wr_gen_pointer(gen, source, source->type, false);
  if (source->type == type && wr_gen_chance(gen, 25))
    wr_gen_copy_memory(gen, variable, pointer);
  else
    wr_gen_write(gen, variable, wr_gen_read(gen, pointer));
  return variable;
}

// All of it goes into a part of a larger variable.
static void copy_onward(wr_gen *gen, wr_gen_place *copy) {
  uint32_t container = wr_gen_container_type(gen, copy->type);
  if (!container) return;
  uint32_t target = wr_gen_pointer(gen, wr_gen_new_local(gen, container), copy->type, true);
  wr_gen_write(gen, target, wr_gen_read(gen, copy->root));
}

// Copies an aggregate to a new variable, perhaps changes the original, and reads the copy.
bool wr_gen_copy(wr_gen *gen) {
  wr_gen_place *source = place_to_copy(gen);
  wr_gen_place *copy = wr_gen_variable_place(
      gen, wr_gen_chance(gen, 35) ? gathered_copy(gen, source) : whole_copy(gen, source));
  if (wr_gen_chance(gen, 20)) copy = wr_gen_variable_place(gen, whole_copy(gen, copy));
  if (wr_gen_chance(gen, 20)) copy_onward(gen, copy);
  if (source->writable && wr_gen_chance(gen, 50)) wr_gen_store_into(gen, source, 0);
  for (int reads = wr_gen_between(gen, 1, 2); reads; reads--) {
    uint32_t part = wr_gen_chance(gen, 25) ? copy->type : 0;
    wr_gen_offer(gen, wr_gen_read(gen, wr_gen_pointer(gen, copy, part, false)));
  }
  copy->writable = wr_gen_chance(gen, 25);
  wr_gen_offer_place(gen, copy);
  return true;
}
