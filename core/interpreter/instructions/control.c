// Branches, phis, calls and the ends of an invocation.
#include "core/interpreter/instructions/instructions.h"

void wr_run_nothing(wr_machine *machine, const wr_op *op) { (void)machine, (void)op; }

static inline void jump(wr_machine *machine, const wr_op *from, uint32_t target) {
  machine->next = &machine->program->ops.items[target];
  machine->invocation->previous_block = from->block;
  machine->reached[machine->next->block] = 1;
}

static uint32_t target_of(const wr_program *program, const wr_op *op, uint32_t operand) {
  return wr_program_id(program, wr_op_word(op, operand))->index;
}

// The variant is the first operand that is a label. Their slots become the indices of ops.
static void prepare_branch(wr_program *program, wr_op *op) {
  for (uint32_t i = op->variant; i <= 2 * op->variant; i++)
    op->slots[i] = target_of(program, op, i);
}

static void run_branch(wr_machine *machine, const wr_op *op) { jump(machine, op, op->slots[0]); }

static void run_conditional(wr_machine *machine, const wr_op *op) {
  bool taken = wr_known(machine, &machine->registers[op->slots[0]], "a branch on");
  jump(machine, op, op->slots[taken ? 1 : 2]);
}

static void run_switch(wr_machine *machine, const wr_op *op) {
  uint64_t selector = wr_known(machine, &machine->registers[op->slots[0]], "a switch on");
  uint32_t words = op->width > 32 ? 2 : 1, chosen = 1;
  for (uint32_t i = 2; chosen == 1 && i + words < wr_op_operand_count(op); i += words + 1) {
    uint64_t literal = (uint64_t)wr_op_word(op, i + 1) << 32 | wr_op_word(op, i);
    if ((literal & wr_width_mask(op->width)) == selector) chosen = i + words;
  }
  machine->steps += wr_op_operand_count(op) / WR_SCALARS_IN_A_STEP;
  jump(machine, op, target_of(machine->program, op, chosen));
}

typedef struct {
  uint32_t block, slot;
} phi_source;

static void prepare_phi(wr_program *program, wr_op *op) {
  op->variant = wr_op_operand_count(op) / 2;
  phi_source *sources = WR_NEW_ARRAY(program->arena, phi_source, op->variant);
  for (uint32_t i = 0; i < op->variant; i++)
    sources[i] = (phi_source){program->ops.items[target_of(program, op, 2 * i + 1)].block,
                              wr_program_id(program, wr_op_word(op, 2 * i))->slot};
  op->detail = sources;
}

static void run_phi(wr_machine *machine, const wr_op *op) {
  const phi_source *source = op->detail, *end = source + op->variant;
  while (source < end && source->block != machine->invocation->previous_block) source++;
  if (source == end) wr_run_unsupported(machine, op);
  wr_copy_scalars(wr_result(machine, op), machine->registers + source->slot, op->count);
}

static void pass_arguments(wr_machine *machine, const wr_op *op) {
  const wr_program *program = machine->program;
  const wr_instruction *parameter = wr_module_definition(program->module, wr_op_word(op, 0));
  for (uint32_t i = 1; i < wr_op_operand_count(op); i++) {
    do parameter = parameter->next;
    while (parameter && parameter->opcode != SpvOpFunctionParameter);
    uint32_t count = wr_value_type(machine, op, i)->scalar_count;
    if (!parameter || wr_program_type(program, parameter->result)->scalar_count != count)
      wr_run_unsupported(machine, op);
    wr_copy_scalars(machine->registers + wr_program_id(program, parameter->result)->slot,
                    wr_value(machine, op, i), count);
    machine->steps += count / WR_SCALARS_IN_A_STEP;
  }
}

static void run_call(wr_machine *machine, const wr_op *op) {
  wr_invocation *invocation = machine->invocation;
  for (uint32_t i = 0; i < invocation->depth; i++)
    if (invocation->calls[i]->slots[0] == op->slots[0])
      wr_stop(machine, WR_RUN_UNSUPPORTED, "recursion");
  if (invocation->depth == WR_INTERPRETER_NESTING_LIMIT)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "calls nest more than %d deep",
            WR_INTERPRETER_NESTING_LIMIT);
  pass_arguments(machine, op);
  invocation->calls[invocation->depth++] = op;
  jump(machine, op, op->slots[0]);
}

void wr_run_call_result(wr_machine *machine, const wr_op *op) {
  wr_copy_scalars(wr_result(machine, op), machine->registers + machine->invocation->returned,
                  op->count);
}

void wr_run_finish(wr_machine *machine, const wr_op *op) {
  (void)op;
  machine->invocation->state = WR_FINISHED;
  machine->next = NULL;
}

static void run_return(wr_machine *machine, const wr_op *op) {
  wr_invocation *invocation = machine->invocation;
  invocation->returned = op->slots[0];
  if (invocation->depth)
    machine->next = invocation->calls[--invocation->depth] + 1;
  else
    wr_run_finish(machine, op);
}

static void run_kill(wr_machine *machine, const wr_op *op) {
  machine->run->discarded |= !machine->is_helper;
  wr_run_finish(machine, op);
}

// Once the fragment is demoted, its quad has only helpers, and may end.
static void run_demote(wr_machine *machine, const wr_op *op) {
  if (!machine->is_helper) run_kill(machine, op);
}

static void run_is_helper(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = (wr_scalar){.bits = machine->is_helper};
}

static void run_unreachable(wr_machine *machine, const wr_op *op) {
  (void)op;
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "it reaches OpUnreachable");
}

static void run_assume(wr_machine *machine, const wr_op *op) {
  if (!wr_known(machine, wr_value(machine, op, 0), "an assumption about"))
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "a false assumption");
}

wr_row wr_control_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpNop, wr_run_nothing);
    WR_ROW(SpvOpBranch, run_branch, 0, prepare_branch);
    WR_ROW(SpvOpBranchConditional, run_conditional, 1, prepare_branch);
    WR_ROW(SpvOpSwitch, run_switch);
    WR_ROW(SpvOpPhi, run_phi, 0, prepare_phi);
    WR_ROW(SpvOpFunctionCall, run_call, 0, prepare_branch);
    WR_ROW(SpvOpReturn, run_return);
    WR_ROW(SpvOpReturnValue, run_return);
    WR_ROW(SpvOpKill, run_kill);
    WR_ROW(SpvOpTerminateInvocation, run_kill);
    WR_ROW(SpvOpDemoteToHelperInvocation, run_demote);
    WR_ROW(SpvOpIsHelperInvocationEXT, run_is_helper);
    WR_ROW(SpvOpUnreachable, run_unreachable);
    WR_ROW(SpvOpAssumeTrueKHR, run_assume);
  default: return (wr_row){0};
  }
}
