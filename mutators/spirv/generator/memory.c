// Variables, pointers, loads and stores. A place comes into scope only once it is initialised, and
// every index is in bounds.
#include "mutators/spirv/generator/memory.h"

#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

uint32_t wr_gen_global_variable(wr_gen *gen, uint32_t storage, uint32_t type) {
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, storage, type);
  return wr_builder_add_global(&gen->builder, SpvOpVariable, pointer, WR_WORDS(storage));
}

static uint32_t add_local(wr_gen *gen, uint32_t type, wr_words operands) {
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassFunction, type);
  uint32_t variable = wr_module_fresh_id(gen->module);
  wr_module_insert(gen->module, gen->site.function->entry->next,
                   wr_instruction_create(gen->module, SpvOpVariable, pointer, variable, operands));
  return variable;
}

uint32_t wr_gen_local_variable(wr_gen *gen, uint32_t type) {
  return add_local(gen, type, WR_WORDS(SpvStorageClassFunction));
}

wr_gen_place *wr_gen_variable_place(wr_gen *gen, uint32_t variable) {
  uint32_t pointer = wr_gen_type_of(gen, variable);
  wr_gen_place *place = WR_NEW(gen->arena, wr_gen_place);
  *place = (wr_gen_place){.root = variable,
                          .type = wr_type_pointee(gen->module, pointer),
                          .storage = wr_type_storage_class(gen->module, pointer),
                          .writable = true};
  return place;
}

uint32_t wr_gen_plain_type(wr_gen *gen, uint32_t type) {
  WR_FOREACH(known, &gen->aggregate_types) {
    if (*known == type) return type;
  }
  return wr_gen_twin_type(gen, type);
}

wr_gen_place *wr_gen_initialise(wr_gen *gen, uint32_t variable) {
  wr_gen_place *place = wr_gen_variable_place(gen, variable);
  gen->mode.depth++;
  wr_gen_write(gen, variable, wr_gen_value(gen, wr_gen_plain_type(gen, place->type)));
  gen->mode.depth--;
  wr_gen_offer_place(gen, place);
  return place;
}

static uint32_t initializer(wr_gen *gen, uint32_t type) {
  bool is_specialised = WR_HAS(gen, SPEC_CONSTANTS) && wr_gen_chance(gen, 50);
  uint32_t value = is_specialised ? wr_gen_spec_constant(gen, type) : 0;
  return value ? value : wr_gen_constant(gen, type);
}

wr_gen_place *wr_gen_new_local(wr_gen *gen, uint32_t type) {
  if (wr_gen_chance(gen, 70)) return wr_gen_initialise(gen, wr_gen_local_variable(gen, type));
  uint32_t initial = initializer(gen, type);
  wr_gen_place *place =
      wr_gen_variable_place(gen, add_local(gen, type, WR_WORDS(SpvStorageClassFunction, initial)));
  wr_gen_offer_place(gen, place);
  return place;
}

static wr_gen_place *new_private(wr_gen *gen, uint32_t type) {
  if (wr_gen_chance(gen, 35))
    return wr_gen_initialise(gen, wr_gen_global_variable(gen, SpvStorageClassPrivate, type));
  uint32_t initial = initializer(gen, type);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassPrivate, type);
  wr_gen_place *place =
      wr_gen_variable_place(gen, wr_builder_add_global(&gen->builder, SpvOpVariable, pointer,
                                                       WR_WORDS(SpvStorageClassPrivate, initial)));
  // One that a single function uses is like a static local.
  if (wr_gen_chance(gen, 55))
    wr_gen_offer_place(gen, place);
  else
    WR_PUSH(gen->arena, &gen->places, place);
  return place;
}

static wr_gen_place *new_shared(wr_gen *gen, uint32_t type) {
  uint32_t storage = SpvStorageClassWorkgroup;
  // Vulkan 1.3 can fill it with zeros.
  if (!wr_gen_version_from(gen, 6) || gen->profile || gen->is_portable || wr_gen_chance(gen, 50))
    return wr_gen_initialise(gen, wr_gen_global_variable(gen, storage, type));
  uint32_t zeros = wr_builder_declare(&gen->builder, SpvOpConstantNull, type, WR_NO_WORDS);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, storage, type);
  wr_gen_place *place = wr_gen_variable_place(
      gen, wr_builder_add_global(&gen->builder, SpvOpVariable, pointer, WR_WORDS(storage, zeros)));
  WR_PUSH(gen->arena, &gen->places, place);
  return place;
}

static wr_gen_place *new_state(wr_gen *gen, uint32_t type) {
  wr_gen_place *place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type);
  if (place) WR_PUSH(gen->arena, &gen->places, place);
  return place;
}

wr_gen_place *wr_gen_new_place(wr_gen *gen, uint32_t type) {
  wr_gen_place *place = NULL;
  if (WR_HAS(gen, ADDRESSES) && wr_gen_chance(gen, 70)) place = wr_gen_addressed_place(gen, type);
  if (!place && WR_HAS(gen, VARIABLE_POINTERS) && wr_gen_chance(gen, 50))
    place = wr_gen_chosen_place(gen, type);
  if (!place && WR_HAS(gen, BUFFER_STATE) &&
      wr_gen_chance(gen, WR_HAS(gen, DESCRIPTOR_ARRAYS) || WR_HAS(gen, RESOURCE_COPIES) ? 60 : 8))
    place = wr_gen_bound_place(gen, type);
  if (!place && WR_HAS(gen, BUFFER_STATE) && wr_gen_chance(gen, WR_HAS(gen, ALIASING) ? 75 : 45))
    place = new_state(gen, type);
  if (place) return place;
  if (WR_HAS(gen, PRIVATES) && wr_gen_chance(gen, 55)) return new_private(gen, type);
  if (WR_HAS(gen, WORKGROUP) && wr_gen_chance(gen, 40)) return new_shared(gen, type);
  return wr_gen_new_local(gen, type);
}

static bool suits(const wr_gen *gen, const wr_gen_place *place, uint32_t part, bool for_writing) {
  // A kernel's arguments belong to its entry point.
  if (place->storage == SpvStorageClassCrossWorkgroup && gen->site.function != gen->main)
    return false;
  return (place->writable || !for_writing) && (!part || wr_gen_contains(gen, place->type, part));
}

wr_gen_place *wr_gen_find_place(wr_gen *gen, uint32_t part, bool for_writing) {
  wr_gen_place *found[16];
  size_t count = 0;
  for (const wr_gen_scope *scope = gen->scope; scope && count < 6; scope = scope->outer) {
    if (scope->place && suits(gen, scope->place, part, for_writing)) found[count++] = scope->place;
  }
  for (size_t i = gen->places.count; i-- && count < WR_COUNT_OF(found);) {
    if (suits(gen, gen->places.items[i], part, for_writing)) found[count++] = gen->places.items[i];
  }
  return count ? found[wr_gen_below(gen, count)] : NULL;
}

static uint32_t chain(wr_gen *gen, uint32_t storage, uint32_t type, wr_words operands) {
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, storage, type);
  bool in_bounds = WR_HAS(gen, POINTER_CHAINS) && wr_gen_chance(gen, 25);
  uint32_t opcode = in_bounds ? SpvOpInBoundsAccessChain : SpvOpAccessChain;
  if (WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 50)) {
    opcode = in_bounds ? SpvOpInBoundsPtrAccessChain : SpvOpPtrAccessChain;
    uint32_t zero = wr_gen_chance(gen, 60) ? wr_gen_u32(gen, 0) : wr_gen_index(gen, 1);
    WR_INSERT_AT(gen->arena, &operands, 1, zero);
  }
  return wr_gen_emit(gen, opcode, pointer, operands);
}

static uint32_t index_into(wr_gen *gen, uint32_t type, uint32_t chosen) {
  uint32_t opcode = wr_module_opcode_of(gen->module, type);
  if (opcode == SpvOpTypeStruct || (opcode != SpvOpTypeArray && wr_gen_chance(gen, 70)))
    return wr_gen_member_index(gen, chosen);
  return wr_gen_index(gen, wr_type_element_count(gen->module, type));
}

static uint32_t pointee_of(const wr_gen *gen, uint32_t pointer) {
  return wr_type_pointee(gen->module, wr_gen_type_of(gen, pointer));
}

// The operands of an access chain to the whole place.
static wr_words start_chain(wr_gen *gen, const wr_gen_place *place, bool for_writing) {
  wr_words operands = {0};
  uint32_t base = place->root;
  if (place->buffer) base = wr_gen_buffer_variable(gen, place->buffer, for_writing);
  if (place->holder) base = WR_EMIT(gen, Load, pointee_of(gen, place->holder), place->holder);
  if (place->holder && wr_gen_has_room(gen) && wr_gen_chance(gen, 30))
    base = wr_gen_detoured_resource(gen, base);
  WR_PUSH(gen->arena, &operands, base);
  WR_APPEND(gen->arena, &operands, place->indices.items, place->indices.count);
  if (place->buffer) WR_PUSH(gen->arena, &operands, wr_gen_u32(gen, place->member));
  return operands;
}

uint32_t wr_gen_pointer(wr_gen *gen, wr_gen_place *place, uint32_t part, bool for_writing) {
  wr_words path = {0}, operands = start_chain(gen, place, for_writing);
  wr_gen_path(gen, place->type, part, &path);
  bool is_stage_variable =
      place->storage == SpvStorageClassInput || place->storage == SpvStorageClassOutput;
  // Slang keeps a pointer to any memory in a variable. Validators let only a chain use it then.
  bool may_travel = WR_HAS(gen, RESOURCE_COPIES) && gen->salt % 3 == 0 &&
                    !WR_HAS(gen, LOOSE_ARGUMENTS) && !place->buffer &&
                    place->storage != SpvStorageClassPhysicalStorageBuffer && !is_stage_variable;
  bool travels = may_travel && wr_gen_has_room(gen) && wr_gen_chance(gen, 35);
  if (travels) operands.items[0] = wr_gen_detoured_resource(gen, operands.items[0]);
  uint32_t type = place->type;
  WR_FOREACH(step, &path) {
    if (operands.count > 1 && WR_HAS(gen, POINTER_CHAINS) && wr_gen_chance(gen, 60)) {
      operands.items[0] = chain(gen, place->storage, type, operands);
      operands.count = 1;
    }
    bool steps = WR_HAS(gen, KERNEL) && wr_module_opcode_of(gen->module, type) == SpvOpTypeArray &&
                 wr_gen_chance(gen, 35);
    uint32_t index = index_into(gen, type, *step);
    type = wr_type_element(gen->module, type, *step);
    WR_PUSH(gen->arena, &operands, steps ? wr_gen_u32(gen, 0) : index);
    if (!steps) continue;
    // Pointer arithmetic from the first element.
    uint32_t first = chain(gen, place->storage, type, operands);
    operands.items[0] = WR_EMIT(gen, PtrAccessChain, wr_gen_type_of(gen, first), first, index);
    operands.count = 1;
  }
  place->dirty |= for_writing;
  bool is_odd = travels || (WR_HAS(gen, POINTER_CHAINS) && wr_gen_chance(gen, 6));
  uint32_t pointer =
      operands.count > 1 || is_odd ? chain(gen, place->storage, type, operands) : operands.items[0];
  if (!WR_HAS(gen, POINTER_CHAINS) || wr_gen_chance(gen, 92)) return pointer;
  return WR_EMIT(gen, CopyObject, wr_gen_type_of(gen, pointer), pointer);
}

static bool is_physical(const wr_gen *gen, uint32_t pointer) {
  return wr_type_storage_class(gen->module, wr_gen_type_of(gen, pointer)) ==
         SpvStorageClassPhysicalStorageBuffer;
}

// A mask for an access through the pointer, and its alignment.
static void append_memory_operands(wr_gen *gen, uint32_t pointer, wr_words *operands) {
  uint32_t type = pointee_of(gen, pointer), mask = 0;
  uint32_t alignment = wr_gen_is_aggregate(gen, type) ? 0 : wr_type_width(gen->module, type) / 8;
  if (WR_HAS(gen, VOLATILE) && wr_gen_chance(gen, 20))
    mask = WR_PICK_WORD(gen, SpvMemoryAccessVolatileMask, SpvMemoryAccessNontemporalMask) |
           (alignment && wr_gen_chance(gen, 40) ? SpvMemoryAccessAlignedMask : 0);
  if (is_physical(gen, pointer)) {
    mask |= SpvMemoryAccessAlignedMask;
    alignment = sizeof(uint32_t);
  }
  WR_PUSH(gen->arena, operands, mask);
  if (mask & SpvMemoryAccessAlignedMask) WR_PUSH(gen->arena, operands, alignment);
}

// As Vulkan's memory model spells a coherent access.
static bool may_be_coherent(const wr_gen *gen, uint32_t opcode, uint32_t pointer) {
  uint32_t storage = wr_type_storage_class(gen->module, wr_gen_type_of(gen, pointer));
  return WR_HAS(gen, RARE) && opcode != SpvOpCopyMemory &&
         storage == SpvStorageClassStorageBuffer &&
         wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel);
}

static uint32_t emit_access(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operands) {
  size_t mask = operands.count;
  append_memory_operands(gen, operands.items[0], &operands);
  if (may_be_coherent(gen, opcode, operands.items[0]) && wr_gen_chance(gen, 40)) {
    operands.items[mask] |=
        SpvMemoryAccessNonPrivatePointerMask |
        (type ? SpvMemoryAccessMakePointerVisibleMask : SpvMemoryAccessMakePointerAvailableMask);
    WR_PUSH(gen->arena, &operands, wr_gen_u32(gen, SpvScopeQueueFamily));
  }
  if (!operands.items[mask] && (!WR_HAS(gen, VOLATILE) || wr_gen_chance(gen, 95))) operands.count--;
  return wr_gen_emit(gen, opcode, type, operands);
}

void wr_gen_copy_memory(wr_gen *gen, uint32_t target, uint32_t source) {
  wr_words operands = WR_WORDS(target, source);
  // The validator wants an alignment in both masks if one pointer needs it.
  if (!wr_gen_version_from(gen, 4) || is_physical(gen, target) || wr_gen_chance(gen, 60)) {
    emit_access(gen, SpvOpCopyMemory, 0, operands);
    return;
  }
  append_memory_operands(gen, target, &operands);
  append_memory_operands(gen, source, &operands);
  wr_gen_emit(gen, SpvOpCopyMemory, 0, operands);
}

uint32_t wr_gen_read(wr_gen *gen, uint32_t pointer) {
  uint32_t value = emit_access(gen, SpvOpLoad, pointee_of(gen, pointer), WR_WORDS(pointer));
  return wr_gen_set_span(gen, value, WR_SPAN_ROUGH);
}

void wr_gen_write(wr_gen *gen, uint32_t pointer, uint32_t value) {
  value = wr_gen_rebuild(gen, value, pointee_of(gen, pointer));
  emit_access(gen, SpvOpStore, 0, WR_WORDS(pointer, value));
}

static bool may_be_rough(const wr_gen *gen, uint32_t type) {
  return !gen->mode.exact || !wr_type_is_float(gen->module, type);
}

uint32_t wr_gen_read_part(wr_gen *gen, wr_gen_place *place, uint32_t type) {
  if (wr_gen_is_aggregate(gen, place->type) &&
      wr_gen_chance(gen, WR_IS_FOR(gen, UNIFORMS) ? 50 : 25)) {
    // All of it, for the sake of one part.
    wr_words operands = WR_WORDS(wr_gen_read(gen, wr_gen_pointer(gen, place, place->type, false)));
    uint32_t part = wr_gen_path(gen, place->type, type, &operands);
    if (operands.count > 1)
      operands.items[0] = wr_gen_emit(gen, SpvOpCompositeExtract, part, operands);
    return wr_gen_rebuild(gen, operands.items[0], type);
  }
  return wr_gen_rebuild(gen, wr_gen_read(gen, wr_gen_pointer(gen, place, type, false)), type);
}

uint32_t wr_gen_load(wr_gen *gen, uint32_t type) {
  wr_gen_place *place = may_be_rough(gen, type) ? wr_gen_find_place(gen, type, false) : NULL;
  return place ? wr_gen_read_part(gen, place, type) : 0;
}

wr_gen_place *wr_gen_place_to_write(wr_gen *gen) {
  wr_gen_place *place = wr_gen_chance(gen, 70) ? wr_gen_find_place(gen, 0, true) : NULL;
  if (place) return place;
  bool is_aggregate = WR_HAS(gen, AGGREGATES) && wr_gen_chance(gen, 55);
  return wr_gen_new_place(gen, is_aggregate ? wr_gen_aggregate_type(gen) : wr_gen_any_type(gen));
}

void wr_gen_store_into(wr_gen *gen, wr_gen_place *place, uint32_t part) {
  uint32_t pointer = wr_gen_pointer(gen, place, part, true);
  wr_gen_write(gen, pointer, wr_gen_value(gen, wr_gen_plain_type(gen, pointee_of(gen, pointer))));
}

bool wr_gen_store(wr_gen *gen) {
  wr_gen_place *place = wr_gen_place_to_write(gen);
  // A variable that is stored to once is a case of its own.
  if (!place->dirty && !place->buffer && wr_gen_chance(gen, 25))
    wr_gen_offer(gen, wr_gen_read(gen, wr_gen_pointer(gen, place, 0, false)));
  else
    wr_gen_store_into(gen, place, wr_gen_chance(gen, 15) ? place->type : 0);
  return true;
}

static uint32_t any_leaf(wr_gen *gen, uint32_t type) {
  while (!wr_type_component_count(gen->module, type))
    type = wr_type_element(gen->module, type,
                           wr_gen_below(gen, wr_type_element_count(gen->module, type)));
  return type;
}

bool wr_gen_update(wr_gen *gen) {
  wr_gen_place *place = wr_gen_place_to_write(gen);
  uint32_t type = any_leaf(gen, place->type);
  uint32_t pointer = wr_gen_pointer(gen, place, type, true);
  uint32_t old = wr_gen_read(gen, pointer);
  uint32_t updated = wr_gen_combine(gen, old, wr_gen_value(gen, type));
  wr_gen_write(gen, pointer, updated);
  // The pointer may then be used far from here, and after a return that a pass must merge.
  bool is_own =
      place->storage == SpvStorageClassFunction || place->storage == SpvStorageClassPrivate;
  if (is_own && wr_module_opcode_of(gen->module, pointer) == SpvOpAccessChain &&
      wr_gen_chance(gen, 50)) {
    wr_gen_place *part = wr_gen_variable_place(gen, pointer);
    part->dirty = true;
    wr_gen_offer_place(gen, part);
  }
  if (wr_gen_chance(gen, 40)) wr_gen_facts_of(gen, wr_gen_offer(gen, updated))->used = false;
  return true;
}
