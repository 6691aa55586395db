// The stage's variables become private. A new entry point fills the inputs from the buffer, calls
// the old one, and stores the outputs.
#include "core/device/enclosure.h"

#include "core/case/message.h"
#include "core/device/driver.h"
#include "core/spirv/builder.h"
#include "core/spirv/types.h"

enum { SLOT_SIZE = 8, MOST_SCALARS = 1024 };

typedef struct {
  wr_arena *arena;
  wr_enclosure *enclosure;
  wr_builder builder;
  wr_stage_scalars scalars; // Of this module.
  size_t next;              // Of those.
  uint32_t buffer, storage_class, word_type;
  uint32_t *member_types; // By slot.
} encloser;

static bool is_same_slot(const wr_stage_scalar *first, const wr_stage_scalar *second) {
  const wr_output *a = &first->key, *b = &second->key;
  return first->is_input == second->is_input && first->offset == second->offset &&
         a->kind == b->kind && a->location == b->location && a->component == b->component &&
         a->element == b->element && a->value.kind == b->value.kind &&
         a->value.width == b->value.width;
}

static uint32_t slot_of(const encloser *self, const wr_stage_scalar *scalar) {
  wr_stage_scalars *slots = &self->enclosure->slots;
  for (uint32_t i = 0; i < slots->count; i++) {
    if (is_same_slot(&slots->items[i], scalar)) return i;
  }
  WR_PUSH(self->arena, slots, *scalar);
  return (uint32_t)slots->count - 1;
}

static size_t size_of(const wr_stage_scalar *scalar) {
  return scalar->key.value.kind == WR_FIELD_BOOL ? sizeof(uint32_t) : scalar->key.value.width / 8;
}

static bool is_stage_class(uint32_t storage_class) {
  return storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput;
}

static bool is_for_stage_variables(uint32_t decoration) {
  wr_words kinds = WR_WORDS(SpvDecorationLocation, SpvDecorationComponent, SpvDecorationIndex,
                            SpvDecorationBuiltIn, SpvDecorationFlat, SpvDecorationNoPerspective,
                            SpvDecorationCentroid, SpvDecorationSample, SpvDecorationInvariant);
  WR_FOREACH(kind, &kinds) {
    if (*kind == decoration) return true;
  }
  return false;
}

static void make_private(wr_module *module) {
  bool *was_in_stage = WR_NEW_ARRAY(module->arena, bool, module->bound);
  WR_FOREACH_INSTRUCTION(each, module) {
    if ((each->opcode != SpvOpTypePointer && each->opcode != SpvOpVariable) ||
        !is_stage_class(each->operands[0]))
      continue;
    each->operands[0] = SpvStorageClassPrivate;
    if (each->opcode != SpvOpVariable) continue;
    uint32_t type = wr_type_pointee(module, each->type);
    while (wr_module_opcode_of(module, type) == SpvOpTypeArray)
      type = wr_type_element(module, type, 0);
    was_in_stage[type] = true;
  }
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode != SpvOpDecorate && each->opcode != SpvOpMemberDecorate) continue;
    uint32_t decoration = each->operands[each->opcode == SpvOpDecorate ? 1 : 2];
    if (is_for_stage_variables(decoration) ||
        (decoration == SpvDecorationBlock && was_in_stage[each->operands[0]]))
      wr_instruction_remove(each);
  }
}

static uint32_t member_type(encloser *self, wr_typed_scalar value) {
  wr_builder *builder = &self->builder;
  if (value.kind == WR_FIELD_BOOL) return self->word_type;
  if (value.width == 16) {
    wr_builder_capability(builder, SpvCapabilityStorageBuffer16BitAccess);
    wr_builder_extension(builder, "SPV_KHR_16bit_storage");
  }
  return value.kind == WR_FIELD_FLOAT
             ? wr_builder_type_float(builder, value.width)
             : wr_builder_type_integer(builder, value.width, value.kind == WR_FIELD_SIGNED);
}

static void declare_buffer(encloser *self) {
  wr_builder *builder = &self->builder;
  WR_FOREACH(scalar, &self->scalars) slot_of(self, scalar);
  wr_words members = {0};
  for (size_t i = 0; i <= self->enclosure->slots.count; i++)
    WR_PUSH(self->arena, &members, self->word_type);
  self->member_types = members.items + 1;
  WR_FOREACH(scalar, &self->scalars)
    self->member_types[slot_of(self, scalar)] = member_type(self, scalar->key.value);
  uint32_t block = wr_builder_add_global(builder, SpvOpTypeStruct, 0, members);
  for (uint32_t i = 0; i < members.count; i++)
    wr_builder_decorate_member(builder, block, i, WR_WORDS(SpvDecorationOffset, i * SLOT_SIZE));
  bool is_old = builder->module->version < WR_SPIRV_VERSION(1, 3);
  self->storage_class = is_old ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
  wr_builder_decorate(builder, block,
                      WR_WORDS(is_old ? SpvDecorationBufferBlock : SpvDecorationBlock));
  self->buffer = wr_builder_add_global(builder, SpvOpVariable,
                                       wr_builder_type_pointer(builder, self->storage_class, block),
                                       WR_WORDS(self->storage_class));
  wr_builder_decorate(builder, self->buffer, WR_WORDS(SpvDecorationDescriptorSet, 0));
  wr_builder_decorate(builder, self->buffer,
                      WR_WORDS(SpvDecorationBinding, self->enclosure->binding));
}

static uint32_t member_pointer(encloser *self, uint32_t member, uint32_t type) {
  wr_builder *builder = &self->builder;
  return wr_builder_emit(builder, SpvOpAccessChain,
                         wr_builder_type_pointer(builder, self->storage_class, type),
                         WR_WORDS(self->buffer, wr_builder_constant_u32(builder, member)));
}

// No output is a boolean.
static void copy_scalar(encloser *self, uint32_t pointer, uint32_t type) {
  wr_builder *builder = &self->builder;
  const wr_stage_scalar *scalar = &self->scalars.items[self->next++];
  uint32_t slot = slot_of(self, scalar), stored_type = self->member_types[slot];
  uint32_t member = member_pointer(self, slot + 1, stored_type);
  uint32_t value = wr_builder_emit(builder, SpvOpLoad, stored_type,
                                   WR_WORDS(scalar->is_input ? member : pointer));
  if (type != stored_type)
    value = wr_builder_emit(builder, SpvOpINotEqual, type,
                            WR_WORDS(value, wr_builder_constant_u32(builder, 0)));
  wr_builder_emit(builder, SpvOpStore, 0, WR_WORDS(scalar->is_input ? pointer : member, value));
}

// False where the length of an array is no plain constant.
static bool copy_value(encloser *self, uint32_t pointer, uint32_t type) {
  wr_builder *builder = &self->builder;
  if (!wr_type_is_composite(builder->module, type)) {
    copy_scalar(self, pointer, type);
    return true;
  }
  uint32_t count = wr_type_element_count(builder->module, type);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t element = wr_type_element(builder->module, type, i);
    uint32_t part =
        wr_builder_emit(builder, SpvOpAccessChain,
                        wr_builder_type_pointer(builder, SpvStorageClassPrivate, element),
                        WR_WORDS(pointer, wr_builder_constant_u32(builder, i)));
    if (!copy_value(self, part, element)) return false;
  }
  return count;
}

static bool copy_variables(encloser *self, bool are_inputs) {
  const wr_module *module = self->builder.module;
  while (self->next < self->scalars.count &&
         self->scalars.items[self->next].is_input == are_inputs) {
    uint32_t variable = self->scalars.items[self->next].variable;
    if (!copy_value(self, variable, wr_type_pointee(module, wr_type_of(module, variable))))
      return false;
  }
  return true;
}

// A draw has further vertices, and a fragment has helpers, whose stores do nothing and whose loops
// may therefore never end. This gives whether it is one of those, and the built-in that tells.
static uint32_t emit_is_extra(encloser *self, uint32_t stage, uint32_t *variable) {
  wr_builder *builder = &self->builder;
  bool is_vertex = stage == SpvExecutionModelVertex;
  uint32_t boolean = wr_builder_type_bool(builder), real = wr_builder_type_float(builder, 32);
  uint32_t type = is_vertex ? self->word_type : wr_builder_type_vector(builder, real, 4);
  *variable = wr_builder_add_global(builder, SpvOpVariable,
                                    wr_builder_type_pointer(builder, SpvStorageClassInput, type),
                                    WR_WORDS(SpvStorageClassInput));
  wr_builder_decorate(
      builder, *variable,
      WR_WORDS(SpvDecorationBuiltIn, is_vertex ? SpvBuiltInVertexIndex : SpvBuiltInFragCoord));
  uint32_t value = wr_builder_emit(builder, SpvOpLoad, type, WR_WORDS(*variable));
  if (is_vertex)
    return wr_builder_emit(builder, SpvOpINotEqual, boolean,
                           WR_WORDS(value, wr_builder_constant_u32(builder, 0)));
  // Not by HelperInvocation, which some drivers cannot read in SPIR-V 1.6.
  uint32_t x = wr_builder_emit(builder, SpvOpCompositeExtract, real, WR_WORDS(value, 0));
  uint32_t y = wr_builder_emit(builder, SpvOpCompositeExtract, real, WR_WORDS(value, 1));
  uint32_t sum = wr_builder_emit(builder, SpvOpFAdd, real, WR_WORDS(x, y));
  return wr_builder_emit(
      builder, SpvOpFOrdGreaterThan, boolean,
      WR_WORDS(sum, wr_builder_constant(builder, real, wr_scalar_of_float(1.5, 32).bits)));
}

static void replace_entry_points(encloser *self, wr_instruction *entry, uint32_t function,
                                 uint32_t built_in) {
  wr_module *module = self->builder.module;
  WR_FOREACH_INSTRUCTION(each, module) {
    bool is_mode = each->opcode == SpvOpExecutionMode || each->opcode == SpvOpExecutionModeId;
    if (is_mode && each->operands[0] == entry->operands[1])
      each->operands[0] = function;
    else if (is_mode || (each->opcode == SpvOpEntryPoint && each != entry))
      wr_instruction_remove(each);
  }
  entry->operands[1] = function;
  bool lists_all = module->version >= WR_SPIRV_VERSION(1, 4);
  size_t first = 2 + wr_string_word_count(wr_instruction_string(entry, 2));
  wr_instruction_splice(module, entry, first, lists_all ? 0 : entry->operand_count - first,
                        lists_all ? WR_WORDS(built_in, self->buffer) : WR_WORDS(built_in));
}

static bool add_entry_function(encloser *self, wr_instruction *entry) {
  wr_builder *builder = &self->builder;
  const wr_instruction *old = wr_module_definition(builder->module, entry->operands[1]);
  uint32_t function = wr_builder_emit(builder, SpvOpFunction, old->type,
                                      WR_WORDS(SpvFunctionControlMaskNone, old->operands[1]));
  uint32_t body = wr_module_fresh_id(builder->module), end = wr_module_fresh_id(builder->module);
  wr_builder_emit(builder, SpvOpLabel, 0, WR_NO_WORDS);
  uint32_t built_in = 0, is_extra = emit_is_extra(self, entry->operands[0], &built_in);
  wr_builder_emit(builder, SpvOpSelectionMerge, 0, WR_WORDS(end, SpvSelectionControlMaskNone));
  wr_builder_emit(builder, SpvOpBranchConditional, 0, WR_WORDS(is_extra, end, body));
  wr_builder_emit_as(builder, SpvOpLabel, 0, body, WR_NO_WORDS);
  if (!copy_variables(self, true)) return false;
  wr_builder_emit(builder, SpvOpFunctionCall, old->type, WR_WORDS(old->result));
  if (!copy_variables(self, false)) return false;
  uint32_t came_to_end = member_pointer(self, 0, self->word_type);
  wr_builder_emit(builder, SpvOpStore, 0,
                  WR_WORDS(came_to_end, wr_builder_constant_u32(builder, 1)));
  wr_builder_emit(builder, SpvOpBranch, 0, WR_WORDS(end));
  wr_builder_emit_as(builder, SpvOpLabel, 0, end, WR_NO_WORDS);
  wr_builder_emit(builder, SpvOpReturn, 0, WR_NO_WORDS);
  wr_builder_emit(builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  replace_entry_points(self, entry, function, built_in);
  return true;
}

static const char *obstacle_in(const wr_module *module, const wr_interface *interface,
                               size_t scalar_count) {
  if (scalar_count > MOST_SCALARS) return "it has too many inputs and outputs";
  if (interface->sees_subgroup_size) return "only a compute shader has known subgroups";
  WR_FOREACH(port, &interface->ports) {
    if (port->is_automatic && port->is_used && port->binding == SpvBuiltInHelperInvocation &&
        wr_module_has_capability(module, SpvCapabilityDemoteToHelperInvocation))
      return "it reads HelperInvocation, which a demotion changes";
  }
  return NULL;
}

wr_words wr_enclose(wr_arena *arena, wr_enclosure *enclosure, const wr_module *module,
                    const char *entry_point, wr_error *error) {
  wr_program *program = wr_program_load(arena, module, entry_point);
  wr_module *copy = wr_module_clone(arena, module);
  encloser self = {arena, enclosure, .scalars = wr_program_stage_scalars(arena, program)};
  const char *obstacle = obstacle_in(module, wr_program_interface(program), self.scalars.count);
  if (!obstacle) {
    make_private(copy);
    self.builder = wr_builder_create(copy);
    self.word_type = wr_builder_type_integer(&self.builder, 32, false);
    declare_buffer(&self);
    if (!add_entry_function(&self, wr_module_entry_point(copy, entry_point)))
      obstacle = "the length of an array among them can be specialised";
  }
  wr_words words = wr_module_write(arena, copy);
  // Some instructions, such as InterpolateAtCentroid, take only a true input.
  if (!obstacle) obstacle = wr_driver_complaint(arena, words);
  if (!obstacle) return words;
  wr_error_set(error, "the stage's inputs and outputs cannot go through a buffer: %s", obstacle);
  return WR_NO_WORDS;
}

static bool is_taken(const wr_module *module, const wr_input *input, uint32_t binding) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationBinding &&
        each->operands[2] == binding)
      return true;
  }
  return wr_input_find(input, WR_RESOURCE(BUFFER), 0, binding, 0);
}

wr_enclosure wr_enclosure_create(const wr_module *module, const wr_input *input) {
  wr_enclosure enclosure = {0};
  while (is_taken(module, input, enclosure.binding)) enclosure.binding++;
  return enclosure;
}

static void copy_given(const wr_input *input, const wr_stage_scalar *slot, uint8_t *place) {
  bool is_built_in = slot->key.kind == WR_OUTPUT_BUILT_IN;
  const wr_resource *given =
      wr_input_find(input, is_built_in ? WR_RESOURCE(BUILT_IN) : WR_RESOURCE(LOCATION), 0,
                    slot->key.location, slot->key.component);
  if (given && slot->offset + size_of(slot) <= given->data.len)
    memcpy(place, given->data.data + slot->offset, size_of(slot));
}

wr_input *wr_enclosure_input(wr_arena *arena, const wr_enclosure *enclosure,
                             const wr_input *input) {
  size_t size = (enclosure->slots.count + 1) * SLOT_SIZE;
  uint8_t *data = WR_NEW_ARRAY(arena, uint8_t, size), *place = data;
  WR_FOREACH(slot, &enclosure->slots) {
    place += SLOT_SIZE;
    if (slot->is_input) copy_given(input, slot, place);
  }
  wr_input *enclosed = wr_arena_copy(arena, input, sizeof *input);
  enclosed->n_resources = 0;
  enclosed->resources = NULL;
  for (size_t i = 0; i < input->n_resources; i++) {
    wr_resource *each = input->resources[i];
    if (each->kind != WR_RESOURCE(LOCATION) && each->kind != WR_RESOURCE(BUILT_IN))
      WR_FIELD_APPEND(arena, enclosed, resources, each);
  }
  wr_input_add(arena, enclosed, WR_RESOURCE(BUILT_IN), 0, SpvBuiltInVertexIndex,
               wr_words_as_bytes(WR_WORDS(0)));
  wr_input_add(arena, enclosed, WR_RESOURCE(BUILT_IN), 0, SpvBuiltInFragCoord,
               wr_words_as_bytes(WR_WORDS(0, 0, 0, 0)));
  wr_input_add(arena, enclosed, WR_RESOURCE(BUFFER), 0, enclosure->binding, (wr_bytes){data, size});
  return enclosed;
}

wr_outputs wr_enclosure_open(wr_arena *arena, const wr_enclosure *enclosure, wr_input *after,
                             bool *discarded) {
  const wr_resource *buffer = wr_input_find(after, WR_RESOURCE(BUFFER), 0, enclosure->binding, 0);
  size_t count = 0;
  for (size_t i = 0; i < after->n_resources; i++) {
    if (after->resources[i] != buffer) after->resources[count++] = after->resources[i];
  }
  after->n_resources = count;
  const uint8_t *place = buffer->data.data;
  *discarded = !*place;
  wr_outputs outputs = {0};
  WR_FOREACH(slot, &enclosure->slots) {
    place += SLOT_SIZE;
    if (slot->is_input || *discarded) continue;
    wr_output output = slot->key;
    uint64_t bits = 0;
    memcpy(&bits, place, size_of(slot));
    output.value.scalar = wr_scalar_of_bits(bits, output.value.width);
    WR_PUSH(arena, &outputs, output);
  }
  return outputs;
}
