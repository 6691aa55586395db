// Describes what a program reads, for those who choose or print its inputs.
#include "core/interpreter/instructions/instructions.h"
#include "core/spirv/operands.h"

typedef struct {
  wr_walk walk;
  wr_program *program;
  wr_fields fields;
} field_walk;

uint32_t wr_pointee_number(wr_program *program, const wr_type *pointer) {
  if (pointer->storage_class != SpvStorageClassPhysicalStorageBuffer || pointer->is_untyped)
    return 0;
  uint32_t index = 0;
  while (index < program->pointee_types.count &&
         program->pointee_types.items[index] != pointer->element)
    index++;
  if (index == WR_PHYSICAL_BUFFER_COUNT) return 0;
  if (index == program->pointee_types.count)
    WR_PUSH(program->arena, &program->pointee_types, pointer->element);
  return index + 1;
}

static void add_field(wr_walk *walk, const wr_type *leaf, uint64_t offset) {
  field_walk *fields = (field_walk *)walk;
  if (offset > UINT32_MAX - sizeof(uint64_t)) return;
  WR_PUSH(fields->program->arena, &fields->fields,
          (wr_field){(uint32_t)offset,
                     leaf->encoding == WR_ENCODING_BFLOAT16 ? WR_FIELD_FLOAT : leaf->kind,
                     8 * wr_leaf_size(leaf), leaf->encoding,
                     wr_pointee_number(fields->program, leaf)});
}

static wr_fields fields_of(wr_program *program, const wr_type *type, wr_layout layout,
                           uint32_t matrix) {
  field_walk walk = {{layout, add_field}, program};
  if (type->scalar_count <= WR_INTERPRETER_SCALAR_LIMIT) wr_type_walk(&walk.walk, type, 0, matrix);
  return walk.fields;
}

static uint32_t narrow(uint64_t size) { return (uint32_t)WR_MIN(size, UINT32_MAX); }

static uint32_t descriptors_in(const wr_type *type, uint32_t count) {
  return type->opcode == SpvOpTypeRuntimeArray ? 0 : WR_MAX(count, 1);
}

static bool has_writable_member(const wr_program *program, const wr_type *block) {
  for (uint32_t i = 0; i < block->length; i++)
    if (!wr_decorations_has(&program->decorations, block->id, i, SpvDecorationNonWritable))
      return true;
  return false;
}

static void describe_buffer(wr_program *program, const wr_variable *variable, wr_port *port) {
  const wr_type *type = variable->type;
  const wr_type *block = type->descriptor_count ? wr_type_innermost(type) : type;
  const wr_member *runtime = wr_type_runtime_member(block);
  port->array_length = descriptors_in(type, type->descriptor_count);
  if (wr_program_decorates(program, block->id, SpvDecorationBufferBlock))
    port->storage_class = SpvStorageClassStorageBuffer;
  port->is_writable &=
      port->storage_class == SpvStorageClassStorageBuffer && has_writable_member(program, block);
  port->fixed_size = narrow((runtime ? runtime->offset : block->size)[WR_LAYOUT_EXPLICIT]);
  port->fields = fields_of(program, block, WR_LAYOUT_EXPLICIT, 0);
  if (!runtime) return;
  port->stride = narrow(runtime->type->stride[WR_LAYOUT_EXPLICIT]);
  port->element_fields =
      fields_of(program, runtime->type->element, WR_LAYOUT_EXPLICIT, runtime->matrix);
}

static void describe_handle(wr_program *program, const wr_type *type, wr_port *port) {
  const wr_type *handle = wr_type_innermost(type);
  port->array_length = descriptors_in(type, type->scalar_count);
  port->is_opaque = handle->opcode != SpvOpTypeImage && handle->opcode != SpvOpTypeSampledImage;
  if (!port->is_opaque) {
    port->image = wr_image_traits_of(handle);
    port->stride = wr_image_format_size(port->image.format);
    port->element_fields = wr_texel_fields(program->arena, port->image.format);
  }
  port->is_writable &= port->image.is_storage;
}

static void describe_argument(wr_program *program, const wr_variable *variable, wr_port *port) {
  wr_fields fields = fields_of(program, variable->type, WR_LAYOUT_NATURAL, 0);
  uint32_t size = narrow(variable->type->size[WR_LAYOUT_NATURAL]);
  port->is_writable = variable->storage_class == SpvStorageClassCrossWorkgroup;
  if (variable->storage_class == SpvStorageClassMax) {
    port->fixed_size = size;
    port->fields = fields;
  } else {
    port->stride = size;
    port->element_fields = fields;
  }
}

static void add_variable(wr_program *program, const wr_variable *variable) {
  wr_port port = {
      .kind = variable->kind,
      .set = variable->set,
      .binding = variable->binding,
      .array_length = 1,
      .id = variable->id,
      .storage_class = variable->storage_class,
      .is_writable = !wr_program_decorates(program, variable->id, SpvDecorationNonWritable),
      .is_aliased = wr_program_decorates(program, variable->id, SpvDecorationAliased),
  };
  if (variable->home == WR_HOME_HANDLES)
    describe_handle(program, variable->type, &port);
  else if (variable->kind == WR_RESOURCE(ARGUMENT))
    describe_argument(program, variable, &port);
  else
    describe_buffer(program, variable, &port);
  WR_PUSH(program->arena, &program->interface.ports, port);
}

// Without a runtime array, the memory may hold any number of the type.
static void add_pointee(wr_program *program, const wr_type *type) {
  wr_port port = {.kind = WR_RESOURCE(BUFFER),
                  .set = WR_PHYSICAL_SET,
                  .binding = (uint32_t)program->interface.pointees.count,
                  .storage_class = SpvStorageClassPhysicalStorageBuffer,
                  .is_used = true};
  if (type->opcode == SpvOpTypeRuntimeArray) {
    port.stride = narrow(type->stride[WR_LAYOUT_EXPLICIT]);
    port.element_fields = fields_of(program, type->element, WR_LAYOUT_EXPLICIT, 0);
  } else if (wr_type_runtime_member(type)) {
    describe_buffer(program, &(wr_variable){.type = type}, &port);
  } else {
    port.stride = narrow(type->size[WR_LAYOUT_EXPLICIT]);
    port.element_fields = fields_of(program, type, WR_LAYOUT_EXPLICIT, 0);
  }
  port.array_length = 1;
  port.is_writable = true;
  WR_PUSH(program->arena, &program->interface.pointees, port);
}

static void add_packed_field(wr_program *program, wr_port *port, const wr_type *leaf) {
  WR_PUSH(program->arena, &port->fields,
          (wr_field){port->fixed_size, leaf->kind, 8 * wr_leaf_size(leaf)});
  port->fixed_size += wr_leaf_size(leaf);
}

static void add_stage_input(wr_program *program, const wr_stage_slot *slot) {
  bool is_built_in = slot->kind == WR_OUTPUT_BUILT_IN;
  wr_port port = {.kind = is_built_in ? WR_RESOURCE(BUILT_IN) : WR_RESOURCE(LOCATION),
                  .binding = slot->location,
                  .component = slot->component,
                  .array_length = 1,
                  .id = program->variables.items[slot->variable].id,
                  .storage_class = SpvStorageClassInput,
                  .is_automatic = is_built_in && wr_built_in_is_automatic(slot->location)};
  const wr_type *const *leaves = wr_type_leaves(program, slot->type);
  for (uint32_t i = 0; i < slot->type->scalar_count * slot->vertex_count; i++)
    add_packed_field(program, &port, leaves[i % slot->type->scalar_count]);
  WR_PUSH(program->arena, &program->interface.ports, port);
}

static void add_specialization(wr_program *program, uint32_t id) {
  wr_port port = {.kind = WR_RESOURCE(SPECIALIZATION),
                  .binding = wr_program_decoration(program, id, SpvDecorationSpecId, 0),
                  .array_length = 1,
                  .id = id,
                  .storage_class = SpvStorageClassMax,
                  .default_bits = wr_program_constant(program, id)};
  add_packed_field(program, &port, wr_program_type(program, id));
  WR_PUSH(program->arena, &program->interface.ports, port);
}

// A specialisation constant counts as used, for types and other constants may depend on it.
static void mark_used(wr_program *program) {
  bool *is_used = WR_NEW_ARRAY(program->arena, bool, program->id_count);
  for (const wr_instruction *each = wr_module_find(program->module, SpvOpFunction); each;
       each = each->next) {
    WR_FOREACH_ID_OPERAND(operand, program->module, each) {
      if (*operand->words < program->id_count) is_used[*operand->words] = true;
    }
  }
  WR_FOREACH(port, &program->interface.ports) {
    port->is_used = is_used[port->id] || port->kind == WR_RESOURCE(SPECIALIZATION);
  }
}

static void note_built_in(wr_interface *interface, uint32_t built_in) {
  interface->sees_subgroup_size |=
      (built_in >= SpvBuiltInSubgroupSize && built_in <= SpvBuiltInSubgroupLocalInvocationId) ||
      (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask);
  interface->sees_workgroup |=
      built_in == SpvBuiltInNumWorkgroups || built_in == SpvBuiltInWorkgroupId ||
      built_in == SpvBuiltInGlobalInvocationId || built_in == SpvBuiltInGlobalSize ||
      built_in == SpvBuiltInGlobalLinearId;
}

static bool is_subgroup_operation(const wr_program *program, const wr_op *op) {
  if (op->opcode == SpvOpControlBarrier)
    return wr_program_constant(program, wr_op_word(op, 0)) == SpvScopeSubgroup;
  if (op->opcode == SpvOpExtInst)
    return wr_program_id(program, op->instruction->operands[0])->index == WR_IMPORT_AMD_BALLOT;
  return wr_group_row(op->opcode).run && op->company < WR_WITH_QUAD;
}

static void note_what_it_sees(wr_program *program) {
  wr_interface *interface = &program->interface;
  WR_FOREACH(port, &interface->ports) {
    if (port->is_automatic && port->is_used) note_built_in(interface, port->binding);
  }
  const uint32_t *size = interface->workgroup_size;
  interface->has_independent_invocations =
      (interface->stage == SpvExecutionModelGLCompute || program->is_kernel) &&
      (size[0] > 1 || size[1] > 1 || size[2] > 1) && !program->has_groups &&
      !program->has_cooperative_matrices;
  WR_FOREACH(variable, &program->variables)
    interface->has_independent_invocations &=
        variable->home != WR_HOME_WORKGROUP || !wr_program_names(program, variable->id);
  interface->sees_subgroup_size |= program->has_cooperative_matrices;
  WR_FOREACH(op, &program->ops) interface->sees_subgroup_size |= is_subgroup_operation(program, op);
}

const wr_interface *wr_program_interface(wr_program *program) {
  if (program->has_interface || program->unsupported) return &program->interface;
  program->has_interface = true;
  WR_FOREACH(variable, &program->variables) {
    if (variable->home == WR_HOME_RESOURCE || variable->home == WR_HOME_HANDLES)
      add_variable(program, variable);
  }
  WR_FOREACH(slot, &program->inputs) {
    if (!slot->vertex) add_stage_input(program, slot);
  }
  WR_FOREACH(id, &program->specialization_constants) add_specialization(program, *id);
  mark_used(program);
  wr_mark_addresses(program);
  for (size_t i = 0; i < program->pointee_types.count; i++)
    add_pointee(program, program->pointee_types.items[i]);
  note_what_it_sees(program);
  return &program->interface;
}
