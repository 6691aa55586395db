// Before legalisation, a call may pass a pointer into any memory for a Function pointer. What comes
// from such a parameter then takes the layout of the argument, whatever its own type says.
#include "core/interpreter/program.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

static bool differ(const wr_type *actual, const wr_type *declared) {
  return actual->opcode == SpvOpTypePointer && declared->opcode == SpvOpTypePointer &&
         actual->layout != declared->layout;
}

void wr_type_parameters(wr_program *program, const wr_instruction *call) {
  const wr_instruction *parameter = wr_module_definition(program->module, call->operands[0]);
  for (uint32_t i = 1; parameter && i < call->operand_count; i++) {
    do parameter = parameter->next;
    while (parameter && parameter->opcode != SpvOpFunctionParameter);
    if (!parameter) return;
    const wr_type *argument = wr_program_type(program, call->operands[i]);
    const wr_type *declared = wr_program_type(program, parameter->type);
    bool is_loose = differ(argument, declared);
    wr_id *id = wr_program_id(program, parameter->result);
    if (id == program->ids) return;
    if (!id->type) id->type = is_loose ? argument : declared;
    program->has_loose_pointers |= is_loose;
    if (differ(argument, id->type) || (is_loose && argument->element != id->type->element))
      wr_program_refuse(program, "calls pass pointers of different layouts for one parameter");
  }
}

static void refuse_escapes(wr_program *program, const wr_instruction *instruction, size_t first) {
  WR_FOREACH_ID_OPERAND(operand, program->module, instruction) {
    uint32_t id = *operand->words;
    if (operand->index >= first &&
        differ(wr_program_type(program, id),
               wr_program_type(program, wr_type_of(program->module, id))))
      wr_program_refuse(program, "a pointer of the wrong storage class is an operand of %s",
                        wr_opcode_name(instruction->opcode));
  }
}

static const wr_type *derived_type(wr_program *program, const wr_instruction *instruction,
                                   const wr_type *declared) {
  const wr_type *base = wr_program_type(program, wr_instruction_operand(instruction, 0));
  if (!differ(base, declared)) return declared;
  wr_type *derived = wr_arena_copy(program->arena, base, sizeof *base);
  for (uint32_t i = 1; i < instruction->operand_count; i++) {
    const wr_type *whole = derived->element;
    uint64_t index = wr_program_constant(program, instruction->operands[i]);
    derived->element =
        whole->members && index < whole->length ? whole->members[index].type : whole->element;
  }
  program->has_loose_pointers = true;
  return derived;
}

const wr_type *wr_type_of_result(wr_program *program, const wr_instruction *instruction) {
  const wr_type *declared = wr_program_type(program, instruction->type);
  const wr_type *passed = wr_program_id(program, instruction->result)->type;
  switch (instruction->opcode) {
  case SpvOpFunctionParameter: return passed ? passed : declared;
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain:
  case SpvOpCopyObject: return derived_type(program, instruction, declared);
  default: return declared;
  }
}

void wr_check_loose_pointers(wr_program *program, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (opcode == SpvOpStore || opcode == SpvOpPhi || opcode == SpvOpSelect ||
      opcode == SpvOpReturnValue || opcode == SpvOpPtrAccessChain ||
      opcode == SpvOpCompositeConstruct || opcode == SpvOpCompositeInsert)
    refuse_escapes(program, instruction, opcode == SpvOpStore);
}
