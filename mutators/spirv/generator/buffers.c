// The blocks in set 0: input at binding 0, output at 1 and uniforms at 2, and the push constants.
// A kernel gets a pointer argument for each member instead.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

// In bytes. Every device has 128 bytes of push constants.
static const uint32_t SIZE_LIMITS[WR_BUFFER_COUNT] = {256, 4096, 512, 128};

static uint32_t buffer_storage(wr_gen *gen) {
  return gen->uses_buffer_blocks ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
}

static uint32_t storage_of(wr_gen *gen, wr_gen_buffer_role role) {
  if (role == WR_BUFFER_UNIFORM) return SpvStorageClassUniform;
  return role == WR_BUFFER_PUSH_CONSTANTS ? SpvStorageClassPushConstant : buffer_storage(gen);
}

// The narrowest scalar in it; 0 for a Boolean.
static uint32_t narrowest_width(const wr_gen *gen, uint32_t type) {
  if (!wr_gen_is_aggregate(gen, type)) return wr_type_width(gen->module, type);
  uint32_t narrowest = 64;
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, type); i++) {
    uint32_t width = narrowest_width(gen, wr_type_element(gen->module, type, i));
    narrowest = WR_MIN(narrowest, width);
  }
  return narrowest;
}

static bool admits_widths(wr_gen *gen, uint32_t storage, uint32_t type) {
  uint32_t narrowest = narrowest_width(gen, type);
  if (narrowest >= 32) return true;
  if (!narrowest || !WR_HAS(gen, SMALL_STORAGE)) return false;
  if (storage == SpvStorageClassStorageBuffer) {
    wr_gen_require(gen, SpvCapabilityStorageBuffer16BitAccess);
    if (narrowest == 8) wr_gen_require(gen, SpvCapabilityStorageBuffer8BitAccess);
    return true;
  }
  if (narrowest == 8) return false;
  wr_gen_require(gen, storage == SpvStorageClassUniform
                          ? SpvCapabilityUniformAndStorageBuffer16BitAccess
                          : SpvCapabilityStoragePushConstant16);
  return true;
}

static wr_gen_place *argument_place(wr_gen *gen, uint32_t type) {
  uint32_t element = wr_gen_is_aggregate(gen, type) ? wr_type_element(gen->module, type, 0) : type;
  if (gen->site.function != gen->main || !narrowest_width(gen, type) ||
      wr_module_opcode_of(gen->module, type) == SpvOpTypeStruct ||
      wr_gen_is_aggregate(gen, element))
    return NULL;
  wr_gen_place *place = WR_NEW(gen->arena, wr_gen_place);
  *place = (wr_gen_place){wr_module_fresh_id(gen->module), type, SpvStorageClassCrossWorkgroup};
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, place->storage, type);
  wr_module_insert(gen->module, gen->main->entry,
                   wr_instruction_create(gen->module, SpvOpFunctionParameter, pointer, place->root,
                                         WR_NO_WORDS));
  WR_PUSH(gen->arena, &gen->ports,
          (wr_gen_port){.kind = WR_RESOURCE(ARGUMENT),
                        .binding = (uint32_t)gen->main->parameter_types.count,
                        .type = type});
  WR_PUSH(gen->arena, &gen->main->parameter_types, pointer);
  return place;
}

static wr_gen_place *member_place(wr_gen *gen, wr_gen_buffer_role role, uint32_t type) {
  wr_gen_buffer *buffer = &gen->buffers[role];
  bool std140 = role == WR_BUFFER_UNIFORM;
  uint32_t storage = storage_of(gen, role), end = 0;
  WR_FOREACH(member, &buffer->members) wr_gen_place_member(gen, *member, std140, &end);
  wr_gen_place_member(gen, type, std140, &end);
  if (end > SIZE_LIMITS[role] || !admits_widths(gen, storage, type)) return NULL;
  wr_gen_place *place = WR_NEW(gen->arena, wr_gen_place);
  *place = (wr_gen_place){.type = wr_gen_laid_out(gen, type, std140),
                          .storage = storage,
                          .buffer = buffer,
                          .member = (uint32_t)buffer->members.count};
  WR_PUSH(gen->arena, &buffer->members, place->type);
  return place;
}

wr_gen_place *wr_gen_buffer_place(wr_gen *gen, wr_gen_buffer_role role, uint32_t type) {
  if (gen->is_guest) return NULL;
  wr_gen_place *place =
      WR_HAS(gen, KERNEL) ? argument_place(gen, type) : member_place(gen, role, type);
  if (place) place->writable = role == WR_BUFFER_OUTPUT;
  return place;
}

static bool has_read_only_alias(const wr_gen *gen) { return gen->salt & 16; }

uint32_t wr_gen_buffer_variable(wr_gen *gen, wr_gen_buffer *buffer, bool for_writing) {
  // Mostly one view is only read, and so looks as if it never changed.
  bool through_alias = WR_HAS(gen, ALIASING) && buffer == &gen->buffers[WR_BUFFER_OUTPUT] &&
                       wr_gen_chance(gen, !for_writing               ? 75
                                          : has_read_only_alias(gen) ? 0
                                                                     : 6);
  uint32_t *variable = through_alias ? &buffer->alias : &buffer->variable;
  if (!*variable) *variable = wr_module_fresh_id(gen->module);
  return *variable;
}

static uint32_t runtime_array_type(wr_gen *gen, uint32_t element) {
  uint32_t array =
      wr_builder_add_global(&gen->builder, SpvOpTypeRuntimeArray, 0, WR_WORDS(element));
  uint32_t stride = wr_gen_layout_of(gen, array, false).stride;
  wr_builder_decorate(&gen->builder, array, WR_WORDS(SpvDecorationArrayStride, stride));
  return array;
}

// The member's index is known only when the block is declared.
uint32_t wr_gen_runtime_array_value(wr_gen *gen, uint32_t type) {
  wr_gen_buffer *buffer = &gen->buffers[WR_BUFFER_INPUT];
  if (type != gen->uint_type || gen->is_guest || WR_HAS(gen, KERNEL)) return 0;
  if (!buffer->runtime_array) buffer->runtime_array = runtime_array_type(gen, type);
  uint32_t variable = wr_gen_buffer_variable(gen, buffer, false);
  if (wr_gen_chance(gen, 50)) return WR_EMIT(gen, ArrayLength, type, variable, 0);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, buffer_storage(gen), type);
  uint32_t index = wr_gen_index(gen, WR_RUNTIME_LENGTH);
  return wr_gen_read(gen, WR_EMIT(gen, AccessChain, pointer, variable, 0, index));
}

void wr_gen_decorate_binding(wr_gen *gen, uint32_t variable, uint32_t binding) {
  wr_builder_decorate(&gen->builder, variable, WR_WORDS(SpvDecorationDescriptorSet, 0));
  wr_builder_decorate(&gen->builder, variable, WR_WORDS(SpvDecorationBinding, binding));
}

uint32_t wr_gen_bind(wr_gen *gen, uint32_t variable, uint32_t descriptor_count) {
  uint32_t binding = WR_BUFFER_UNIFORM + 1 + gen->binding_count;
  // Splitting an array gives its elements the bindings that follow.
  gen->binding_count += descriptor_count;
  wr_gen_decorate_binding(gen, variable, binding);
  return binding;
}

void wr_gen_qualify(wr_gen *gen, uint32_t variable) {
  if (WR_HAS(gen, VOLATILE) && wr_gen_chance(gen, 25))
    wr_gen_decorate(gen, variable, WR_PICK_WORD(gen, SpvDecorationVolatile, SpvDecorationCoherent));
}

static void decorate_storage_block(wr_gen *gen, uint32_t block) {
  wr_gen_decorate(gen, block,
                  gen->uses_buffer_blocks ? SpvDecorationBufferBlock : SpvDecorationBlock);
}

// A variable for `length` storage buffers, or for 0 a single one.
static uint32_t bind_blocks(wr_gen *gen, uint32_t block, uint32_t length) {
  uint32_t type = block, count = WR_MAX(length, 1);
  decorate_storage_block(gen, block);
  if (length) {
    wr_gen_require(gen, SpvCapabilityStorageBufferArrayDynamicIndexing);
    type = wr_gen_descriptor_array(gen, block, length);
  }
  uint32_t variable = wr_gen_global_variable(gen, buffer_storage(gen), type);
  uint32_t binding = wr_gen_bind(gen, variable, count);
  wr_gen_qualify(gen, variable);
  for (uint32_t i = 0; i < count; i++)
    WR_PUSH(gen->arena, &gen->ports, (wr_gen_port){WR_RESOURCE(BUFFER), 0, binding, i, block});
  return variable;
}

// Adds an index to an access chain, and at its end or by chance emits what there is of it.
static void descend(wr_gen *gen, wr_words *chain, uint32_t index, uint32_t type, bool is_last) {
  WR_PUSH(gen->arena, chain, index);
  if (!is_last && wr_gen_chance(gen, 65)) return;
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, buffer_storage(gen), type);
  chain->items[0] = wr_gen_emit(gen, SpvOpAccessChain, pointer, *chain);
  chain->count = 1;
}

// As DXC has a local or static buffer: each access loads a pointer to the real one.
static wr_gen_place *held_place(wr_gen *gen, uint32_t buffer, uint32_t block, uint32_t data) {
  uint32_t member = wr_type_element_count(gen->module, block) - 1;
  wr_gen_place *place = WR_NEW(gen->arena, wr_gen_place);
  *place = (wr_gen_place){.type = data, .storage = buffer_storage(gen), .writable = true};
  WR_PUSH(gen->arena, &place->indices, wr_gen_u32(gen, member));
  if (wr_type_element(gen->module, block, member) != data)
    WR_PUSH(gen->arena, &place->indices, wr_gen_index(gen, WR_RUNTIME_LENGTH));
  uint32_t pointer = wr_gen_detoured_resource(gen, buffer), type = wr_gen_type_of(gen, pointer);
  place->holder = wr_gen_chance(gen, 70)
                      ? wr_gen_local_variable(gen, type)
                      : wr_gen_global_variable(gen, SpvStorageClassPrivate, type);
  WR_EMIT(gen, Store, 0, place->holder, pointer);
  wr_gen_offer_place(gen, place);
  return place;
}

// A copy of all that the buffer holds, in a variable without a layout.
static void copy_block(wr_gen *gen, uint32_t pointer, uint32_t block) {
  wr_words members = {0};
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, block); i++)
    WR_PUSH(gen->arena, &members, wr_gen_plain_type(gen, wr_type_element(gen->module, block, i)));
  uint32_t type = wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, members);
  WR_PUSH(gen->arena, &gen->aggregate_types, type);
  wr_gen_place *copy = wr_gen_variable_place(gen, wr_gen_local_variable(gen, type));
  wr_gen_write(gen, copy->root, wr_gen_read(gen, pointer));
  wr_gen_offer(gen, wr_gen_read(gen, wr_gen_pointer(gen, copy, 0, false)));
  wr_gen_offer_place(gen, copy);
}

wr_gen_place *wr_gen_bound_place(wr_gen *gen, uint32_t type) {
  if (WR_HAS(gen, KERNEL) || WR_HAS(gen, MATRICES) || gen->binding_count > 3 ||
      !admits_widths(gen, buffer_storage(gen), type))
    return NULL;
  uint32_t data = wr_gen_laid_out(gen, type, false);
  uint32_t last = wr_gen_chance(gen, 50) ? runtime_array_type(gen, data) : data;
  wr_words members = wr_gen_chance(gen, 50) ? WR_WORDS(gen->uint_type, last) : WR_WORDS(last);
  uint32_t block = wr_gen_laid_out_struct(gen, members, false);
  uint32_t length = WR_HAS(gen, DESCRIPTOR_ARRAYS) ? wr_gen_below(gen, 4) : 0;
  wr_words chain = WR_WORDS(bind_blocks(gen, block, length));
  bool is_held = WR_HAS(gen, RESOURCE_COPIES);
  if (length) descend(gen, &chain, wr_gen_descriptor_index(gen, length), block, is_held);
  if (last == data && chain.count == 1 && wr_gen_chance(gen, WR_HAS(gen, COPIES) ? 60 : 10))
    copy_block(gen, chain.items[0], block);
  if (is_held) return held_place(gen, chain.items[0], block, data);
  uint32_t member = (uint32_t)members.count - 1;
  if (last != data && chain.count == 1 && wr_gen_chance(gen, 40))
    wr_gen_offer(gen, WR_EMIT(gen, ArrayLength, gen->uint_type, chain.items[0], member));
  descend(gen, &chain, wr_gen_u32(gen, member), last, last == data);
  if (last != data) descend(gen, &chain, wr_gen_index(gen, WR_RUNTIME_LENGTH), data, true);
  wr_gen_place *place = wr_gen_variable_place(gen, chain.items[0]);
  wr_gen_offer_place(gen, place);
  return place;
}

void wr_gen_add_unused_buffer(wr_gen *gen) {
  uint32_t block = wr_gen_laid_out_struct(gen, WR_WORDS(gen->uint_type), false);
  wr_gen_decorate(gen, bind_blocks(gen, block, 0), SpvDecorationNonReadable);
}

static void append_runtime_array(wr_gen *gen, wr_gen_buffer *buffer) {
  uint32_t member = (uint32_t)buffer->members.count;
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpArrayLength && each->operands[0] == buffer->variable)
      each->operands[1] = member;
    if (each->opcode == SpvOpAccessChain && each->operand_count == 3 && !each->operands[1])
      each->operands[1] = wr_gen_u32(gen, member);
  }
  WR_PUSH(gen->arena, &buffer->members, buffer->runtime_array);
}

static void qualify_members(wr_gen *gen, wr_gen_buffer_role role, uint32_t block) {
  for (uint32_t i = 0; i < gen->buffers[role].members.count; i++) {
    if (!wr_gen_chance(gen, 30)) continue;
    uint32_t decoration = WR_PICK_WORD(gen, SpvDecorationVolatile, SpvDecorationCoherent);
    if (role == WR_BUFFER_INPUT && wr_gen_chance(gen, 50)) decoration = SpvDecorationNonWritable;
    wr_builder_decorate_member(&gen->builder, block, i, WR_WORDS(decoration));
  }
}

static void declare_view(wr_gen *gen, wr_gen_buffer_role role, uint32_t block, uint32_t variable) {
  uint32_t storage = storage_of(gen, role);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, storage, block);
  wr_module_add_global(gen->module, wr_instruction_create(gen->module, SpvOpVariable, pointer,
                                                          variable, WR_WORDS(storage)));
  if (role != WR_BUFFER_PUSH_CONSTANTS) wr_gen_decorate_binding(gen, variable, role);
  if (role > WR_BUFFER_OUTPUT) return;
  wr_gen_qualify(gen, variable);
  if (variable == gen->buffers[role].alias && has_read_only_alias(gen))
    wr_gen_decorate(gen, variable, SpvDecorationNonWritable);
  if (gen->buffers[role].alias)
    wr_gen_decorate(gen, variable, SpvDecorationAliased);
  else if (wr_gen_chance(gen, 15))
    wr_gen_decorate(gen, variable,
                    role == WR_BUFFER_INPUT ? SpvDecorationNonWritable : SpvDecorationRestrict);
}

static void declare_buffer(wr_gen *gen, wr_gen_buffer_role role) {
  wr_gen_buffer *buffer = &gen->buffers[role];
  bool std140 = role == WR_BUFFER_UNIFORM, is_storage = role <= WR_BUFFER_OUTPUT;
  if (buffer->runtime_array) append_runtime_array(gen, buffer);
  uint32_t block = wr_gen_laid_out_struct(gen, buffer->members, std140);
  if (is_storage)
    decorate_storage_block(gen, block);
  else
    wr_gen_decorate(gen, block, SpvDecorationBlock);
  // Invocations see each other's writes only in coherent memory.
  if (role == WR_BUFFER_OUTPUT && gen->invocations > 1)
    wr_builder_decorate_member(&gen->builder, block, 0, WR_WORDS(SpvDecorationCoherent));
  else if (is_storage && WR_HAS(gen, VOLATILE))
    qualify_members(gen, role, block);
  if (!buffer->variable) buffer->variable = wr_module_fresh_id(gen->module);
  declare_view(gen, role, block, buffer->variable);
  if (buffer->alias) declare_view(gen, role, block, buffer->alias);
  bool is_pushed = role == WR_BUFFER_PUSH_CONSTANTS;
  WR_INSERT_AT(gen->arena, &gen->ports, 0,
               (wr_gen_port){.kind = is_pushed ? WR_RESOURCE(PUSH_CONSTANTS) : WR_RESOURCE(BUFFER),
                             .binding = is_pushed ? 0 : role,
                             .type = block,
                             .std140 = std140});
}

void wr_gen_declare_buffers(wr_gen *gen) {
  for (int role = WR_BUFFER_COUNT - 1; role >= 0; role--) {
    const wr_gen_buffer *buffer = &gen->buffers[role];
    if (buffer->members.count || buffer->runtime_array) declare_buffer(gen, role);
  }
}
