// Finds a home for each global variable and kernel parameter.
#include "core/interpreter/machine.h"

static wr_home home_of(const wr_program *program, uint32_t storage_class) {
  switch (storage_class) {
  case SpvStorageClassInput: return WR_HOME_REGISTERS;
  case SpvStorageClassWorkgroup: return WR_HOME_WORKGROUP;
  case SpvStorageClassUniform:
  case SpvStorageClassStorageBuffer:
  case SpvStorageClassPushConstant:
  case SpvStorageClassShaderRecordBufferKHR: return WR_HOME_RESOURCE;
  case SpvStorageClassUniformConstant:
    return program->is_kernel ? WR_HOME_PROGRAM : WR_HOME_HANDLES;
  case SpvStorageClassCrossWorkgroup: return program->is_kernel ? WR_HOME_PROGRAM : WR_HOME_NOWHERE;
  case SpvStorageClassPrivate:
  case SpvStorageClassRayPayloadKHR:
  case SpvStorageClassCallableDataKHR:
    return program->is_kernel ? WR_HOME_NOWHERE : WR_HOME_REGISTERS;
  case SpvStorageClassOutput:
  case SpvStorageClassIncomingRayPayloadKHR:
  case SpvStorageClassIncomingCallableDataKHR:
  case SpvStorageClassHitAttributeKHR:
  case SpvStorageClassTaskPayloadWorkgroupEXT:
    return program->is_kernel ? WR_HOME_NOWHERE : WR_HOME_OUTPUTS;
  default: return WR_HOME_NOWHERE;
  }
}

static void bind(const wr_program *program, wr_variable *variable) {
  variable->kind = variable->home == WR_HOME_HANDLES ? WR_RESOURCE(IMAGE) : WR_RESOURCE(BUFFER);
  variable->set = wr_program_decoration(program, variable->id, SpvDecorationDescriptorSet, 0);
  variable->binding = wr_program_decoration(program, variable->id, SpvDecorationBinding, 0);
  if (variable->storage_class == SpvStorageClassPushConstant)
    variable->kind = WR_RESOURCE(PUSH_CONSTANTS);
  if (variable->storage_class == SpvStorageClassShaderRecordBufferKHR)
    variable->set = WR_SHADER_RECORD_SET;
}

static void place_in_registers(wr_program *program, wr_variable *variable) {
  uint32_t count = variable->type->scalar_count;
  variable->region = WR_REGION_REGISTERS;
  variable->cell = wr_program_allocate_global(program, count);
  if (program->unsupported) return;
  wr_program_id(program, variable->id)->index = variable->cell;
  wr_scalar *globals = program->globals.items;
  if (wr_program_type(program, variable->initializer)->scalar_count == count)
    wr_copy_scalars(globals + variable->cell,
                    globals + wr_program_id(program, variable->initializer)->slot, count);
  else
    wr_type_undefine(program, variable->type, globals + variable->cell);
}

static void place_in_outputs(wr_program *program, wr_variable *variable) {
  variable->region = WR_REGION_OUTPUTS;
  variable->cell = program->output_cell_count;
  program->output_cell_count += variable->type->scalar_count;
  if (program->output_cell_count > WR_INTERPRETER_SCALAR_LIMIT)
    wr_program_refuse(program, "its outputs hold more than %d scalars",
                      WR_INTERPRETER_SCALAR_LIMIT);
}

// Workgroup blocks with explicit layouts all lie over one another.
static void place_in_workgroup(const wr_program *program, wr_variable *variable) {
  if (!program->has_explicit_workgroups) return;
  WR_FOREACH(other, &program->variables) {
    if (other->home == WR_HOME_WORKGROUP && other->type->descriptor_count &&
        variable->type->descriptor_count)
      variable->region = other->region;
  }
}

void wr_decode_variable(wr_program *program, const wr_instruction *instruction) {
  const wr_type *pointer = wr_program_type(program, instruction->type);
  uint32_t index = (uint32_t)program->variables.count;
  bool is_untyped = instruction->opcode == SpvOpUntypedVariableKHR;
  wr_variable variable = {
      .id = instruction->result,
      .storage_class = pointer->storage_class,
      .initializer = wr_instruction_operand(instruction, 1 + is_untyped),
      .type = wr_pointee(pointer, wr_program_type(program, wr_instruction_operand(instruction, 1))),
      .layout = pointer->layout,
      .home = home_of(program, pointer->storage_class),
      .region = WR_REGION_VARIABLES + index};
  if (variable.home == WR_HOME_RESOURCE || variable.home == WR_HOME_HANDLES)
    bind(program, &variable);
  if (variable.home == WR_HOME_REGISTERS) place_in_registers(program, &variable);
  if (variable.home == WR_HOME_OUTPUTS) place_in_outputs(program, &variable);
  if (variable.home == WR_HOME_WORKGROUP) place_in_workgroup(program, &variable);
  if (variable.region >= WR_REGION_LIMIT / 2) wr_program_refuse(program, "too many variables");
  wr_id *id = wr_program_id(program, variable.id);
  id->type = pointer;
  id->slot = wr_program_allocate_global(program, 1);
  if (program->unsupported) return;
  program->globals.items[id->slot].bits = wr_pointer(variable.region, variable.cell);
  if (variable.layout != WR_LAYOUT_CELLS &&
      wr_program_decorates(program, variable.id, SpvDecorationVolatile))
    program->globals.items[id->slot].bits |= WR_POINTER_VOLATILE;
  WR_PUSH(program->arena, &program->variables, variable);
  program->first_argument = index + 1;
  wr_decode_stage_slots(program, index);
}

// Arguments take the regions of physical buffers, so their addresses do not depend on the module.
void wr_decode_argument(wr_program *program, const wr_instruction *parameter) {
  const wr_type *type = wr_program_type(program, parameter->type);
  bool is_pointer = type->opcode == SpvOpTypePointer;
  uint32_t position = (uint32_t)program->variables.count - program->first_argument;
  if (position >= WR_PHYSICAL_BUFFER_COUNT)
    wr_program_refuse(program, "a kernel with more than %d parameters", WR_PHYSICAL_BUFFER_COUNT);
  bool is_local = is_pointer && type->storage_class == SpvStorageClassWorkgroup;
  WR_PUSH(program->arena, &program->variables,
          (wr_variable){.id = parameter->result,
                        .storage_class = is_pointer ? type->storage_class : SpvStorageClassMax,
                        .type = is_pointer ? type->element : type,
                        .layout = WR_LAYOUT_NATURAL,
                        .home = is_local ? WR_HOME_WORKGROUP : WR_HOME_RESOURCE,
                        .region = 1 + position,
                        .kind = WR_RESOURCE(ARGUMENT),
                        .binding = position});
}
