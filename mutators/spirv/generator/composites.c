// Building composites and taking them apart. A composite with an undefined part never comes into
// scope: it lives only between the producer that makes it and the extraction of a defined part.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

uint32_t wr_gen_path(wr_gen *gen, uint32_t type, uint32_t wanted, wr_words *indices) {
  while (!wanted || !wr_gen_same_shape(gen, type, wanted)) {
    uint32_t count = wr_type_element_count(gen->module, type);
    if (!count) break;
    uint32_t index = wr_gen_below(gen, count);
    while (wanted && !wr_gen_contains(gen, wr_type_element(gen->module, type, index), wanted))
      index = (index + 1) % count;
    WR_PUSH(gen->arena, indices, index);
    type = wr_type_element(gen->module, type, index);
    if (!wanted && wr_gen_chance(gen, 45)) break;
  }
  return type;
}

static uint32_t emit_with_indices(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operands,
                                  wr_words indices) {
  WR_APPEND(gen->arena, &operands, indices.items, indices.count);
  return wr_gen_emit(gen, opcode, type, operands);
}

// Copies the part of `whole` at `path`, element by element.
static uint32_t copy_part(wr_gen *gen, uint32_t whole, wr_words path, uint32_t from, uint32_t to) {
  bool by_inserts = WR_HAS(gen, COMPOSITE_CHAINS) && wr_gen_chance(gen, 35);
  uint32_t result = by_inserts ? wr_gen_filler(gen, to) : 0;
  wr_words parts = {0};
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, to); i++) {
    uint32_t source = wr_type_element(gen->module, from, i);
    uint32_t target = wr_type_element(gen->module, to, i);
    wr_words deeper = {path.items, path.count, 0};
    WR_PUSH(gen->arena, &deeper, i);
    uint32_t part =
        source != target && wr_gen_chance(gen, 50)
            ? copy_part(gen, whole, deeper, source, target)
            : emit_with_indices(gen, SpvOpCompositeExtract, source, WR_WORDS(whole), deeper);
    part = wr_gen_rebuild(gen, part, target);
    if (by_inserts) result = WR_EMIT(gen, CompositeInsert, to, part, result, i);
    WR_PUSH(gen->arena, &parts, part);
  }
  return by_inserts ? result : wr_gen_emit(gen, SpvOpCompositeConstruct, to, parts);
}

uint32_t wr_gen_rebuild(wr_gen *gen, uint32_t value, uint32_t type) {
  uint32_t source = wr_gen_type_of(gen, value);
  if (source == type) return value;
  if (wr_gen_version_from(gen, 4) && wr_gen_chance(gen, 60))
    return WR_EMIT(gen, CopyLogical, type, value);
  return copy_part(gen, value, WR_NO_WORDS, source, type);
}

uint32_t wr_gen_copy_of_twin(wr_gen *gen, uint32_t type) {
  if (!wr_type_is_composite(gen->module, type)) return 0;
  uint32_t twin = wr_gen_twin_type(gen, type);
  uint32_t container = wr_gen_chance(gen, 50) ? wr_gen_container_type(gen, twin) : 0;
  wr_words path = {0};
  if (container) twin = wr_gen_path(gen, container, twin, &path);
  return copy_part(gen, wr_gen_value(gen, container ? container : twin), path, twin, type);
}

uint32_t wr_gen_construct(wr_gen *gen, uint32_t type) {
  uint32_t count = wr_type_element_count(gen->module, type);
  if (!count) return 0;
  wr_words types = {0};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t part = wr_type_element(gen->module, type, i);
    // A vector may be made of shorter ones.
    if (wr_gen_is_vector(gen, type) && count > 2 && i + 1 < count && wr_gen_chance(gen, 25)) {
      part = wr_builder_type_vector(&gen->builder, part, 2);
      i++;
    }
    WR_PUSH(gen->arena, &types, part);
  }
  gen->mode.depth++;
  wr_words parts = wr_gen_values(gen, types);
  gen->mode.depth--;
  return wr_gen_emit(gen, SpvOpCompositeConstruct, type, parts);
}

// Inserting into a composite or extracting from it is of most interest right after it was built.
static uint32_t composite_operand(wr_gen *gen, uint32_t type) {
  bool has_room = gen->mode.depth < 4 && wr_gen_has_room(gen);
  if (!has_room || !WR_HAS(gen, COMPOSITE_CHAINS) || wr_gen_chance(gen, 45))
    return wr_gen_value(gen, type);
  gen->mode.depth++;
  uint32_t value = wr_gen_chance(gen, 35) ? wr_gen_shuffle(gen, type) : 0;
  if (!value)
    value = wr_gen_chance(gen, 70) ? wr_gen_insert(gen, type) : wr_gen_construct(gen, type);
  gen->mode.depth--;
  return value ? wr_gen_offer(gen, value) : wr_gen_value(gen, type);
}

uint32_t wr_gen_insert(wr_gen *gen, uint32_t type) {
  if (!wr_type_is_composite(gen->module, type)) return 0;
  return wr_gen_insert_into(gen, wr_gen_chance(gen, 25) ? wr_gen_constant(gen, type)
                                                        : composite_operand(gen, type));
}

uint32_t wr_gen_insert_into(wr_gen *gen, uint32_t base) {
  uint32_t type = wr_gen_type_of(gen, base);
  wr_gen_facts_of(gen, base)->used = true;
  wr_words path = {0};
  uint32_t part = composite_operand(gen, wr_gen_path(gen, type, 0, &path));
  if (!wr_gen_is_vector(gen, type) || wr_gen_chance(gen, 80))
    return emit_with_indices(gen, SpvOpCompositeInsert, type, WR_WORDS(part, base), path);
  uint32_t index = wr_gen_index(gen, wr_type_element_count(gen->module, type));
  return WR_EMIT(gen, VectorInsertDynamic, type, base, part, index);
}

uint32_t wr_gen_insert_all(wr_gen *gen, uint32_t type) {
  uint32_t count = wr_type_element_count(gen->module, type);
  if (!count) return 0;
  uint32_t result = wr_gen_filler(gen, type), first = wr_gen_below(gen, count);
  gen->mode.depth++;
  // One more overwrites the first.
  for (uint32_t i = 0, end = count + wr_gen_chance(gen, 25); i < end; i++) {
    uint32_t index = (first + i) % count;
    uint32_t part = wr_gen_value(gen, wr_type_element(gen->module, type, index));
    result = WR_EMIT(gen, CompositeInsert, type, part, result, index);
  }
  gen->mode.depth--;
  return result;
}

static uint32_t extract_path(wr_gen *gen, uint32_t whole, wr_words path) {
  // In one step or in several.
  size_t count = wr_gen_chance(gen, 70) ? path.count : 1;
  uint32_t type = wr_gen_type_of(gen, whole);
  for (size_t i = 0; i < count; i++) type = wr_type_element(gen->module, type, path.items[i]);
  uint32_t part = emit_with_indices(gen, SpvOpCompositeExtract, type, WR_WORDS(whole),
                                    (wr_words){path.items, count, 0});
  if (count == path.count) return part;
  return extract_path(gen, part, (wr_words){path.items + 1, path.count - 1, 0});
}

static uint32_t nested_container_type(wr_gen *gen, uint32_t type) {
  uint32_t container = wr_gen_container_type(gen, type);
  uint32_t outer = container && wr_gen_chance(gen, 35) ? wr_gen_container_type(gen, container) : 0;
  return outer ? outer : container;
}

uint32_t wr_gen_extract(wr_gen *gen, uint32_t type) {
  uint32_t container = nested_container_type(gen, type);
  if (!container) return 0;
  uint32_t whole = composite_operand(gen, container);
  if (wr_gen_is_vector(gen, container) && wr_gen_chance(gen, 20)) {
    uint32_t index = wr_gen_index(gen, wr_type_element_count(gen->module, container));
    return WR_EMIT(gen, VectorExtractDynamic, type, whole, index);
  }
  wr_words path = {0};
  wr_gen_path(gen, container, type, &path);
  return wr_gen_rebuild(gen, extract_path(gen, whole, path), type);
}

// A filler, or a value that is computed only to be ignored. What computing it does must still
// happen.
static uint32_t ignored_value(wr_gen *gen, uint32_t type) {
  bool may_compute = !gen->mode.constant && gen->mode.depth < 4 && wr_gen_has_room(gen);
  if (!may_compute || wr_gen_chance(gen, WR_HAS(gen, VOLATILE) ? 50 : 88))
    return wr_gen_filler(gen, type);
  gen->mode.depth += 2;
  uint32_t value = wr_gen_chance(gen, 50) ? wr_gen_input(gen, type) : wr_gen_fresh_value(gen, type);
  gen->mode.depth -= 2;
  return value ? value : wr_gen_filler(gen, type);
}

// Puts the value among fillers, and prepends its index to the path.
static uint32_t wrap(wr_gen *gen, uint32_t value, uint32_t container, wr_words *path) {
  uint32_t count = wr_type_element_count(gen->module, container), index = wr_gen_below(gen, count);
  while (wr_type_element(gen->module, container, index) != wr_gen_type_of(gen, value))
    index = (index + 1) % count;
  WR_INSERT_AT(gen->arena, path, 0, index);
  if (wr_gen_chance(gen, 60))
    return WR_EMIT(gen, CompositeInsert, container, value, wr_gen_filler(gen, container), index);
  wr_words parts = {0};
  for (uint32_t i = 0; i < count; i++)
    WR_PUSH(gen->arena, &parts,
            i == index ? value : ignored_value(gen, wr_type_element(gen->module, container, i)));
  return wr_gen_emit(gen, SpvOpCompositeConstruct, container, parts);
}

// Moves the component at *index to another place, and fills the others with anything.
static uint32_t scatter(wr_gen *gen, uint32_t vector, uint32_t *index) {
  uint32_t type = wr_gen_type_of(gen, vector), count = wr_type_component_count(gen->module, type);
  uint32_t other = ignored_value(gen, type), target = wr_gen_below(gen, count);
  bool is_second = wr_gen_chance(gen, 50);
  wr_words operands = is_second ? WR_WORDS(other, vector) : WR_WORDS(vector, other);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t any = WR_HAS(gen, UNDEFINED) && wr_gen_chance(gen, 30) ? UINT32_MAX
                                                                    : wr_gen_below(gen, 2 * count);
    WR_PUSH(gen->arena, &operands, i == target ? *index + (is_second ? count : 0) : any);
  }
  *index = target;
  return wr_gen_emit(gen, SpvOpVectorShuffle, type, operands);
}

// Overwrites an element other than the one at `kept`.
static uint32_t disturb(wr_gen *gen, uint32_t whole, uint32_t kept) {
  uint32_t type = wr_gen_type_of(gen, whole);
  uint32_t index = wr_gen_below(gen, wr_type_element_count(gen->module, type));
  if (index == kept) return whole;
  uint32_t part = ignored_value(gen, wr_type_element(gen->module, type, index));
  return WR_EMIT(gen, CompositeInsert, type, part, whole, index);
}

uint32_t wr_gen_wrap_and_extract(wr_gen *gen, uint32_t type) {
  uint32_t container = wr_gen_container_type(gen, type);
  if (!container) return 0;
  uint32_t value = wr_gen_value(gen, type), whole = value;
  wr_words path = {0};
  while (container) {
    whole = wrap(gen, whole, container, &path);
    while (wr_gen_is_vector(gen, container) && wr_gen_chance(gen, 40))
      whole = scatter(gen, whole, &path.items[0]);
    if (wr_gen_chance(gen, 35)) whole = disturb(gen, whole, path.items[0]);
    container =
        path.count < 3 && wr_gen_chance(gen, 45) ? wr_gen_container_type(gen, container) : 0;
  }
  return wr_gen_set_span(gen, extract_path(gen, whole, path), wr_gen_facts_of(gen, value)->span);
}

static uint32_t vector_like(wr_gen *gen, uint32_t type) {
  if (wr_gen_chance(gen, 65)) return type;
  return wr_builder_type_vector(&gen->builder, wr_type_scalar(gen->module, type),
                                (uint32_t)wr_gen_between(gen, 2, 4));
}

uint32_t wr_gen_shuffle(wr_gen *gen, uint32_t type) {
  if (!wr_gen_is_vector(gen, type)) return 0;
  // Sometimes one of the two gives no component, so that it may be anything.
  uint32_t ignored = wr_gen_below(gen, 6), lowest = 0, end = 0;
  wr_words operands = {0};
  for (uint32_t side = 0; side < 2; side++) {
    uint32_t source = vector_like(gen, type), count = wr_type_component_count(gen->module, source);
    uint32_t value = side == ignored ? ignored_value(gen, source) : composite_operand(gen, source);
    wr_gen_facts_of(gen, value)->used = true;
    WR_PUSH(gen->arena, &operands, value);
    if (side == 0 && ignored == 0) lowest = count;
    if (side == 0 || ignored != 1) end += count;
  }
  for (uint32_t i = 0; i < wr_type_component_count(gen->module, type); i++)
    WR_PUSH(gen->arena, &operands, lowest + wr_gen_below(gen, end - lowest));
  return wr_gen_emit(gen, SpvOpVectorShuffle, type, operands);
}
