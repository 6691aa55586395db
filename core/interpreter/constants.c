// Evaluates constants into the registers that every invocation starts with.
#include "core/interpreter/machine.h"

static uint64_t literal_bits(const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpConstantTrue || instruction->opcode == SpvOpSpecConstantTrue)
    return 1;
  return (uint64_t)wr_instruction_operand(instruction, 1) << 32 |
         wr_instruction_operand(instruction, 0);
}

static uint64_t specialized_bits(wr_program *program, const wr_instruction *instruction) {
  uint32_t id = instruction->result;
  if (!wr_program_decorates(program, id, SpvDecorationSpecId)) return literal_bits(instruction);
  WR_PUSH(program->arena, &program->specialization_constants, id);
  const wr_resource *given =
      program->specialization
          ? wr_input_find(program->specialization, WR_RESOURCE(SPECIALIZATION), 0,
                          wr_program_decoration(program, id, SpvDecorationSpecId, 0), 0)
          : NULL;
  if (!given || !given->data.len) return literal_bits(instruction);
  uint64_t bits = 0;
  memcpy(&bits, given->data.data, WR_MIN(given->data.len, sizeof bits));
  return instruction->opcode == SpvOpSpecConstant ? bits : bits != 0;
}

static bool runs_through(wr_machine *machine) {
  if (setjmp(*machine->stop)) return false;
  machine->op->run(machine, machine->op);
  return true;
}

// The validator does not check the types in an OpSpecConstantOp.
static bool is_well_typed(const wr_program *program, const wr_op *op) {
  wr_opcode_class group = wr_opcode_class_of(op->opcode);
  if (group == WR_CLASS_COMPOSITE || op->opcode == SpvOpCooperativeMatrixLengthKHR ||
      op->opcode == SpvOpCooperativeMatrixLengthNV)
    return true;
  bool is_select = op->opcode == SpvOpSelect;
  bool is_shift = op->opcode >= SpvOpShiftRightLogical && op->opcode <= SpvOpShiftLeftLogical;
  const wr_type *model = group == WR_CLASS_ARITHMETIC || group == WR_CLASS_BIT || is_select
                             ? op->type
                             : wr_op_operand_type(program, op, 0);
  for (uint32_t i = 0; i + op->skipped < op->instruction->operand_count; i++) {
    const wr_type *type = wr_op_operand_type(program, op, i);
    bool is_condition = is_select && !i;
    if (type->scalar_count != op->count && !(is_condition && type->scalar_count == 1)) return false;
    if (type->width != (is_condition ? 1 : model->width) && !(is_shift && i)) return false;
  }
  return true;
}

// An operation with undefined behaviour, such as a division by zero, gives an undefined constant.
static void evaluate(wr_program *program, const wr_instruction *instruction) {
  wr_op op = wr_op_create(program, instruction, wr_instruction_operand(instruction, 0), 1);
  wr_op_link(program, &op);
  wr_run run = {0};
  jmp_buf stop;
  wr_machine machine = {.stop = &stop,
                        .registers = program->globals.items,
                        .op = &op,
                        .arithmetic.fill = program->options.fill_pattern,
                        .program = program,
                        .options = &program->options,
                        .run = &run,
                        .arena = program->arena};
  bool touches_memory = op.type->kind == WR_FIELD_ADDRESS ||
                        wr_op_operand_type(program, &op, 0)->kind == WR_FIELD_ADDRESS;
  if (touches_memory || op.company || !is_well_typed(program, &op) || !runs_through(&machine))
    wr_program_refuse(program, "OpSpecConstantOp with %s", wr_opcode_name(op.opcode));
}

static void concatenate(wr_program *program, const wr_instruction *instruction, wr_scalar *value,
                        uint32_t room) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    uint32_t part = instruction->operands[i];
    uint32_t count = WR_MIN(wr_program_type(program, part)->scalar_count, room);
    wr_copy_scalars(value, program->globals.items + wr_program_id(program, part)->slot, count);
    value += count;
    room -= count;
  }
}

static void replicate(wr_program *program, const wr_instruction *instruction, wr_scalar *value,
                      uint32_t room) {
  uint32_t part = wr_instruction_operand(instruction, 0);
  uint32_t count = wr_program_type(program, part)->scalar_count;
  for (uint32_t i = 0; count && i < room; i++)
    value[i] = program->globals.items[wr_program_id(program, part)->slot + i % count];
}

void wr_decode_constant(wr_program *program, const wr_instruction *instruction) {
  const wr_type *type = wr_program_type(program, instruction->type);
  wr_id *id = wr_program_id(program, instruction->result);
  id->slot = wr_program_allocate_global(program, type->scalar_count);
  id->type = type;
  if (program->unsupported) return;
  wr_scalar *value = program->globals.items + id->slot;
  switch (instruction->opcode) {
  case SpvOpConstantNull: break;
  case SpvOpUndef: wr_type_undefine(program, type, value); break;
  case SpvOpConstant:
  case SpvOpConstantTrue:
  case SpvOpConstantFalse:
    *value = wr_scalar_of_bits(literal_bits(instruction), type->width);
    break;
  case SpvOpSpecConstant:
  case SpvOpSpecConstantTrue:
  case SpvOpSpecConstantFalse:
    *value = wr_scalar_of_bits(specialized_bits(program, instruction), type->width);
    break;
  case SpvOpConstantComposite:
  case SpvOpSpecConstantComposite:
    (type->is_cooperative ? replicate : concatenate)(program, instruction, value,
                                                     type->scalar_count);
    break;
  case SpvOpConstantCompositeReplicateEXT:
  case SpvOpSpecConstantCompositeReplicateEXT:
    replicate(program, instruction, value, type->scalar_count);
    break;
  case SpvOpSpecConstantOp: evaluate(program, instruction); break;
  default: wr_program_refuse(program, "%s", wr_opcode_name(instruction->opcode)); break;
  }
}
