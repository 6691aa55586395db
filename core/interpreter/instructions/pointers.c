// Variables, loads, stores and copies.
#include "core/interpreter/instructions/instructions.h"

static void prepare_variable(wr_program *program, wr_op *op) {
  if (op->type->layout != WR_LAYOUT_CELLS) return;
  op->variant = wr_program_allocate(program, op->type->element->scalar_count);
  wr_program_id(program, op->instruction->result)->index = op->variant;
}

// The data type takes the storage class's place, so that the initialiser is where it usually is.
static void prepare_untyped_variable(wr_program *program, wr_op *op) {
  op->type = wr_type_pointing_to(program, op->type, wr_op_operand_type(program, op, 1));
  op->skipped = 1;
  prepare_variable(program, op);
}

static void run_variable(wr_machine *machine, const wr_op *op) {
  const wr_type *type = op->type->element;
  wr_scalar *pointer = wr_result(machine, op);
  if (op->type->layout == WR_LAYOUT_CELLS) {
    pointer->bits = wr_pointer(WR_REGION_REGISTERS, op->variant);
    wr_type_undefine(machine->program, type, machine->registers + op->variant);
  } else {
    // A later call finds its region still in the register.
    if (!pointer->bits)
      pointer->bits = wr_pointer(wr_private_region(machine, type->size[op->type->layout]), 0);
    wr_region_undefine(machine, wr_region_at(machine, wr_pointer_region(pointer->bits)));
  }
  if (wr_op_operand_count(op) > 1)
    wr_store(machine, pointer, op->type->layout, wr_value_type(machine, op, 1),
             wr_value(machine, op, 1), WR_ACCESS_WRITE);
}

static bool is_volatile(const wr_program *program, const wr_op *op, uint32_t pointer,
                        uint32_t mask) {
  // Passes add Volatile to built-in inputs and to descriptors, and nothing can watch an
  // invocation's own variables.
  const wr_type *type = wr_op_operand_type(program, op, pointer);
  uint32_t storage = type->storage_class;
  if (type->layout != WR_LAYOUT_CELLS && type->element->has_volatile_member) return true;
  return storage != SpvStorageClassInput && storage != SpvStorageClassUniformConstant &&
         storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
         wr_op_word(op, mask) & SpvMemoryAccessVolatileMask;
}

// The first register of the variable that the operand names, or 0.
static uint32_t register_variable(const wr_program *program, const wr_op *op) {
  uint32_t id = wr_op_word(op, 0);
  bool is_variable = wr_module_opcode_of(program->module, id) == SpvOpVariable;
  return is_variable ? wr_program_id(program, id)->index : 0;
}

static void prepare_load(wr_program *program, wr_op *op) {
  const wr_type *pointer =
      wr_type_pointing_to(program, wr_op_operand_type(program, op, 0), op->type);
  op->is_volatile = is_volatile(program, op, 0, 1);
  op->detail = pointer;
  if (pointer->element->scalar_count != op->count) {
    op->run = wr_run_unsupported;
  } else if (register_variable(program, op)) {
    op->slots[0] = register_variable(program, op);
    op->run = wr_run_copy;
  }
}

static void note_volatile(wr_machine *machine, uint32_t opcode, const wr_scalar *pointer,
                          const wr_type *type, const wr_scalar *stored) {
  wr_effect *effect = wr_effect_begin(machine, opcode);
  effect->place = wr_pointer_place(machine, pointer->bits);
  if (stored) wr_effect_add(machine, effect, type, stored);
}

static void run_load(wr_machine *machine, const wr_op *op) {
  const wr_type *type = op->detail;
  const wr_scalar *pointer = machine->registers + op->slots[0];
  wr_load(machine, pointer, type->layout, type->element, wr_result(machine, op), WR_ACCESS_READ);
  if (op->is_volatile || pointer->bits & WR_POINTER_VOLATILE)
    note_volatile(machine, SpvOpLoad, pointer, NULL, NULL);
}

// Another variable may write the same buffer, so this is a matter of the pointer's origin.
static bool writes_read_only_buffer(const wr_program *program, const wr_op *op) {
  if (wr_op_operand_type(program, op, 0)->layout != WR_LAYOUT_EXPLICIT) return false;
  const wr_instruction *root = wr_module_definition(program->module, wr_op_word(op, 0));
  // Where code is unreachable, chains may form a cycle.
  for (int depth = 0; root && depth < WR_INTERPRETER_NESTING_LIMIT; depth++) {
    if (root->opcode != SpvOpAccessChain && root->opcode != SpvOpInBoundsAccessChain &&
        root->opcode != SpvOpCopyObject)
      return root->opcode == SpvOpVariable &&
             wr_program_decorates(program, root->result, SpvDecorationNonWritable);
    root = wr_module_definition(program->module, wr_instruction_operand(root, 0));
  }
  return false;
}

static void run_forbidden_store(wr_machine *machine, const wr_op *op) {
  (void)op;
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "a store through a NonWritable variable");
}

static void prepare_store(wr_program *program, wr_op *op) {
  const wr_type *pointer = wr_type_pointing_to(program, wr_op_operand_type(program, op, 0),
                                               wr_op_operand_type(program, op, 1));
  op->is_volatile = is_volatile(program, op, 0, 2);
  op->detail = pointer;
  if (pointer->element->scalar_count != wr_op_operand_type(program, op, 1)->scalar_count) {
    op->run = wr_run_unsupported;
  } else if (writes_read_only_buffer(program, op)) {
    op->run = run_forbidden_store;
  } else if (register_variable(program, op)) {
    op->result = register_variable(program, op);
    op->count = pointer->element->scalar_count;
    op->slots[0] = op->slots[1];
    op->run = wr_run_copy;
  }
}

static void run_store(wr_machine *machine, const wr_op *op) {
  const wr_type *type = op->detail;
  const wr_scalar *pointer = machine->registers + op->slots[0];
  const wr_scalar *value = machine->registers + op->slots[1];
  wr_store(machine, pointer, type->layout, type->element, value, WR_ACCESS_WRITE);
  if (op->is_volatile || pointer->bits & WR_POINTER_VOLATILE)
    note_volatile(machine, SpvOpStore, pointer, type->element, value);
}

void wr_store_with_effect(wr_machine *machine, const wr_op *op, uint32_t index, uint32_t mask_index,
                          const wr_scalar *value) {
  const wr_scalar *pointer = wr_value(machine, op, index);
  wr_store_operand(machine, op, index, value);
  if (is_volatile(machine->program, op, index, mask_index) || pointer->bits & WR_POINTER_VOLATILE)
    note_volatile(machine, SpvOpStore, pointer, wr_operand_pointee(machine->program, op, index),
                  value);
}

// A type that is not understood has no scalars either.
static bool is_empty(const wr_type *type) {
  if (type->scalar_count) return false;
  if (type->opcode == SpvOpTypeArray) return is_empty(type->element);
  for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->length; i++) {
    if (!is_empty(type->members[i].type)) return false;
  }
  return type->opcode == SpvOpTypeStruct;
}

static void prepare_copy_memory(wr_program *program, wr_op *op) {
  uint32_t count = wr_operand_pointee(program, op, 0)->scalar_count;
  op->result = wr_program_allocate(program, count);
  const wr_type *source = wr_operand_pointee(program, op, 1);
  if (is_empty(source))
    op->run = wr_run_nothing;
  else if (!count || source->scalar_count != count)
    op->run = wr_run_unsupported;
  else if (writes_read_only_buffer(program, op))
    op->run = run_forbidden_store;
}

// The source has a mask of its own where one follows the target's and its parameters.
static uint32_t source_mask_index(const wr_op *op) {
  enum {
    WITH_PARAMETER = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                     SpvMemoryAccessMakePointerVisibleMask
  };
  uint32_t index = 3 + (uint32_t)__builtin_popcount(wr_op_word(op, 2) & WITH_PARAMETER);
  return index < wr_op_operand_count(op) ? index : 2;
}

static void run_copy_memory(wr_machine *machine, const wr_op *op) {
  wr_scalar *value = wr_result(machine, op);
  wr_load_operand(machine, op, 1, value);
  if (is_volatile(machine->program, op, 1, source_mask_index(op)) ||
      wr_value(machine, op, 1)->bits & WR_POINTER_VOLATILE)
    note_volatile(machine, SpvOpLoad, wr_value(machine, op, 1), NULL, NULL);
  wr_store_with_effect(machine, op, 0, 2, value);
}

static void copy_bytes(wr_machine *machine, wr_scalar target, wr_scalar source, uint64_t size) {
  static const wr_type byte = {.scalar_count = 1, .width = 8};
  wr_scalar value;
  for (uint64_t i = 0; i < size; i++) {
    wr_charge_steps(machine, i % 4 == 0);
    wr_load(machine, &source, WR_LAYOUT_NATURAL, &byte, &value, WR_ACCESS_READ);
    wr_store(machine, &target, WR_LAYOUT_NATURAL, &byte, &value, WR_ACCESS_WRITE);
    source.bits = wr_pointer_advance(source.bits, 1, 1);
    target.bits = wr_pointer_advance(target.bits, 1, 1);
  }
}

static void run_copy_sized(wr_machine *machine, const wr_op *op) {
  copy_bytes(machine, *wr_value(machine, op, 0), *wr_value(machine, op, 1),
             wr_known(machine, wr_value(machine, op, 2), "a size that is"));
}

void wr_run_by_value(wr_machine *machine, const wr_op *op) {
  if (op->type->layout == WR_LAYOUT_CELLS) wr_run_unsupported(machine, op);
  wr_scalar *parameter = wr_result(machine, op), *copy = machine->registers + op->variant;
  uint64_t size = op->type->element->size[op->type->layout];
  if (!copy->bits) copy->bits = wr_pointer(wr_private_region(machine, size), 0);
  copy_bytes(machine, *copy, *parameter, size);
  *parameter = *copy;
}

wr_row wr_pointer_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpVariable, run_variable, 0, prepare_variable);
    WR_ROW(SpvOpLoad, run_load, 0, prepare_load);
    WR_ROW(SpvOpStore, run_store, 0, prepare_store);
    WR_ROW(SpvOpCopyMemory, run_copy_memory, 0, prepare_copy_memory);
    WR_ROW(SpvOpCopyMemorySized, run_copy_sized);
    WR_ROW(SpvOpUntypedVariableKHR, run_variable, 0, prepare_untyped_variable);
    WR_ROW(SpvOpUntypedPrefetchKHR, wr_run_nothing);
  default: return (wr_row){0};
  }
}
