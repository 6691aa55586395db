// Which instructions can write what others see, and which of them wrote each scalar last.
#include <spirv/unified1/OpenCL.std.h>

#include "core/interpreter/machine.h"

static bool is_observable(const wr_type *pointer) {
  if (pointer->opcode != SpvOpTypePointer) return false;
  switch (pointer->storage_class) {
  case SpvStorageClassUniform:
  case SpvStorageClassStorageBuffer:
  case SpvStorageClassPhysicalStorageBuffer:
  case SpvStorageClassImage:
  case SpvStorageClassCrossWorkgroup:
  case SpvStorageClassGeneric:
  case SpvStorageClassOutput:
  case SpvStorageClassIncomingRayPayloadKHR:
  case SpvStorageClassIncomingCallableDataKHR:
  case SpvStorageClassHitAttributeKHR:
  case SpvStorageClassTaskPayloadWorkgroupEXT: return true;
  default: return false;
  }
}

// Extended instructions take pointers for their second results and for vector stores.
static uint32_t scalars_of_extended(const wr_program *program, const wr_op *op) {
  bool is_opencl = wr_program_id(program, op->instruction->operands[0])->index == WR_IMPORT_OPENCL;
  if (is_opencl && op->instruction->operands[1] == OpenCLstd_Vloadn) return 0;
  for (uint32_t i = 1; i < wr_op_operand_count(op); i++)
    if (is_observable(wr_op_operand_type(program, op, i)))
      return wr_op_operand_type(program, op, i)->element->scalar_count;
  return 0;
}

static uint32_t scalars_written(const wr_program *program, const wr_op *op) {
  const wr_type *target = wr_op_operand_type(program, op, 0);
  if (op->opcode == SpvOpExtInst) return scalars_of_extended(program, op);
  if (op->opcode == SpvOpImageWrite) {
    uint32_t format = wr_image_traits_of(target).format;
    return WR_MIN((uint32_t)wr_texel_fields(program->arena, format).count,
                  wr_op_operand_type(program, op, 2)->scalar_count);
  }
  if (!is_observable(target)) return 0;
  if (op->opcode == SpvOpStore) return wr_op_operand_type(program, op, 1)->scalar_count;
  if (op->opcode == SpvOpCopyMemory) return wr_operand_pointee(program, op, 0)->scalar_count;
  return op->opcode == SpvOpCopyMemorySized || op->opcode == SpvOpCooperativeMatrixStoreKHR ||
         op->opcode == SpvOpCooperativeMatrixStoreNV ||
         (wr_opcode_class_of(op->opcode) == WR_CLASS_ATOMIC && op->opcode != SpvOpAtomicLoad);
}

void wr_note_write_site(wr_program *program, wr_op *op) {
  uint32_t count = scalars_written(program, op);
  if (!count) return;
  WR_PUSH(program->arena, &program->interface.write_sites,
          (wr_write_site){op->instruction, op->block, count});
  op->site = (uint32_t)program->interface.write_sites.count;
}

static wr_writer current_writer(const wr_machine *machine, uint32_t component) {
  uint32_t site = machine->op ? machine->op->site : 0;
  if (!site) return (wr_writer){0};
  uint32_t count = machine->program->interface.write_sites.items[site - 1].component_count;
  return (wr_writer){site, WR_MIN(component, count - 1)};
}

void wr_note_written(wr_machine *machine, wr_region *region, wr_field field, uint32_t component) {
  if (!region->is_resource) return;
  wr_run *run = machine->run;
  wr_written_scalar scalar = {&region->memory, field, current_writer(machine, component)};
  wr_map_value *position = wr_map_insert(&machine->scratch, &machine->written,
                                         (uintptr_t)(region->memory.data + field.offset));
  if (!position->number) {
    WR_PUSH(machine->arena, &run->written, scalar);
    position->number = run->written.count;
  }
  run->written.items[position->number - 1] = scalar;
}

void wr_note_written_outputs(wr_machine *machine, uint32_t cell, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    machine->output_writers[cell + i] = current_writer(machine, i);
}
