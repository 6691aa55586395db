// Instructions that have no meaning of their own here: a hash if they are pure, and else an effect.
#include "core/interpreter/instructions/instructions.h"
#include "core/spirv/operands.h"

void wr_run_unsupported(wr_machine *machine, const wr_op *op) {
  const wr_instruction *instruction = op->instruction;
  if (!wr_opcode_find(instruction->opcode))
    wr_stop(machine, WR_RUN_UNSUPPORTED, "opcode %u is newer than this build's SPIR-V grammar",
            instruction->opcode);
  const wr_opcode_info *extended =
      wr_instruction_extended_info(machine->program->module, instruction, NULL);
  wr_stop(machine, WR_RUN_UNSUPPORTED, "this use of %s",
          extended ? extended->name : wr_opcode_name(instruction->opcode));
}

static void run_pure(wr_machine *machine, const wr_op *op) {
  wr_make_up_result(machine, op, wr_hash_operands(machine, op, 0, true));
}

void wr_run_effect(wr_machine *machine, const wr_op *op) {
  const wr_program *program = machine->program;
  wr_effect *effect = wr_effect_begin(machine, op->opcode);
  WR_FOREACH_ID_OPERAND(operand, program->module, op->instruction) {
    const wr_id *id = wr_program_id(program, *operand->words);
    if (id->slot) wr_effect_add(machine, effect, id->type, machine->registers + id->slot);
  }
  if (op->count) wr_make_up_result(machine, op, wr_hash_operands(machine, op, 0, false));
}

// What it would read or write through a pointer, or where it would go next, cannot be made up.
static void prepare_unknown(wr_program *program, wr_op *op) {
  bool is_beyond_us = op->type->opcode == SpvOpTypePointer || wr_opcode_is_terminator(op->opcode) ||
                      op->type->kind == WR_FIELD_ADDRESS;
  WR_FOREACH_ID_OPERAND(operand, program->module, op->instruction) {
    const wr_type *type = wr_program_type(program, *operand->words);
    is_beyond_us |= type->opcode == SpvOpTypePointer || type->is_unsupported;
  }
  if (is_beyond_us) op->run = wr_run_unsupported;
}

wr_row wr_unknown_row(uint32_t opcode) {
  const wr_opcode_info *info = wr_opcode_find(opcode);
  if (!info) return (wr_row){wr_run_unsupported};
  switch (info->opcode_class) {
  case WR_CLASS_EXTENSION:
  case WR_CLASS_IMAGE:
  case WR_CLASS_COMPOSITE:
  case WR_CLASS_CONVERSION:
  case WR_CLASS_ARITHMETIC:
  case WR_CLASS_BIT:
  case WR_CLASS_RELATIONAL_AND_LOGICAL:
  case WR_CLASS_MISCELLANEOUS:
    return (wr_row){info->has_result ? run_pure : wr_run_effect, 0, prepare_unknown};
  default: return (wr_row){wr_run_effect, 0, prepare_unknown};
  }
}
