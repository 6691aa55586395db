// The loop that runs ops, and the ways out of it.
#include "core/interpreter/machine.h"

static bool is_failure_of_invocation(const wr_machine *machine, wr_run_status status) {
  return machine->invocation && (status == WR_RUN_UNDEFINED_BEHAVIOR || status == WR_RUN_UNCERTAIN);
}

void wr_stop(wr_machine *machine, wr_run_status status, const char *format, ...) {
  wr_run *run = machine->run;
  va_list arguments;
  va_start(arguments, format);
  run->reason = wr_arena_format_list(machine->arena, format, arguments);
  va_end(arguments);
  run->status =
      status == WR_RUN_UNDEFINED_BEHAVIOR && run->followed_uncertain ? WR_RUN_UNCERTAIN : status;
  run->instruction = machine->op ? machine->op->instruction : NULL;
  run->opcode = run->instruction ? run->instruction->opcode : 0;
  longjmp(*machine->stop, 1);
}

void wr_run_as_helper(wr_machine *machine, void (*body)(wr_machine *)) {
  wr_run *run = machine->run, before = *run;
  jmp_buf own, *outer = machine->stop;
  machine->stop = &own;
  if (!setjmp(own)) {
    body(machine);
  } else if (is_failure_of_invocation(machine, run->status)) {
    before.memories = run->memories;
    before.overruns = run->overruns;
    before.read = run->read;
    before.followed_uncertain = run->followed_uncertain;
    *run = before;
    machine->arithmetic.fault = WR_FAULT_NONE;
    machine->invocation->state = WR_ABANDONED;
  } else {
    longjmp(*(machine->stop = outer), 1);
  }
  machine->stop = outer;
}

void wr_stop_at_unknown(wr_machine *machine, wr_scalar value, const char *use) {
  if (wr_scalar_is_uncertain(value))
    wr_stop(machine, WR_RUN_UNCERTAIN,
            "%s a value that depends on rounding, or on which invocations run together", use);
  machine->run->used_undefined_value = true;
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "%s an undefined value", use);
}

bool wr_follows(wr_machine *machine, const wr_scalar *value) {
  bool follows = machine->options->follow_uncertain && wr_scalar_is_uncertain(*value);
  machine->run->followed_uncertain |= follows;
  return follows;
}

void wr_charge_memory(wr_machine *machine, uint64_t size) {
  machine->memory_used += size;
  if (machine->memory_used > WR_INTERPRETER_MEMORY_LIMIT)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "the run needs more than %d MiB",
            WR_INTERPRETER_MEMORY_LIMIT >> 20);
}

void *wr_allocate(wr_machine *machine, wr_arena *arena, uint64_t count, size_t item_size) {
  wr_charge_memory(machine, WR_MIN(count, UINT32_MAX) * item_size);
  return wr_arena_allocate(arena, count, item_size);
}

void wr_charge_steps(wr_machine *machine, uint64_t steps) {
  machine->steps += steps;
  if (machine->steps > machine->step_limit)
    wr_stop(machine, WR_RUN_STEP_LIMIT, "it has not ended after %llu steps",
            (unsigned long long)machine->step_limit);
}

void wr_switch_to(wr_machine *machine, wr_invocation *invocation) {
  machine->invocation = invocation;
  machine->registers = invocation->registers;
}

static void meet_fault(wr_machine *machine, const wr_op *op) {
  wr_arithmetic *arithmetic = &machine->arithmetic;
  if (arithmetic->fault == WR_FAULT_UNDEFINED_BEHAVIOR && machine->options->survives_arithmetic) {
    arithmetic->fault = WR_FAULT_NONE;
    return;
  }
  if (arithmetic->fault == WR_FAULT_UNCERTAIN)
    wr_stop(machine, WR_RUN_UNCERTAIN, "%s in some of its right executions",
            arithmetic->fault_reason);
  for (uint32_t operand = 0; operand < wr_op_operand_count(op); operand++)
    for (uint32_t i = 0; i < wr_value_type(machine, op, operand)->scalar_count; i++)
      machine->run->used_undefined_value |=
          wr_scalar_is_undefined(wr_value(machine, op, operand)[i]);
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "%s", arithmetic->fault_reason);
}

void wr_trace(wr_machine *machine, const wr_op *op) {
  if (!machine->options->trace || op->is_silent || machine->is_helper) return;
  WR_SCOPED_ARENA(arena);
  wr_typed_scalars result = {0};
  const wr_type *const *leaves = wr_type_leaves(machine->program, op->type);
  for (uint32_t i = 0; i < op->type->scalar_count; i++)
    WR_PUSH(&arena, &result,
            (wr_typed_scalar){leaves[i]->kind, leaves[i]->width, wr_result(machine, op)[i]});
  machine->options->trace(machine->options->trace_context, machine->invocation->index,
                          op->instruction, result);
}

static void observe(wr_machine *machine, const wr_op *op) {
  if (machine->options->measure_branches && (op->way || op->type->kind == WR_FIELD_BOOL))
    wr_measure_distances(machine, op);
  if (machine->options->track_writers && op->site) machine->run->sites_run[op->site - 1] = 1;
  if (machine->options->trace && !op->company) wr_trace(machine, op);
}

void wr_execute(wr_machine *machine) {
  const wr_run_options *options = machine->options;
  bool observes = !machine->is_helper &&
                  (options->trace || options->measure_branches || options->track_writers);
  for (const wr_op *op = machine->invocation->next; op; op = machine->next) {
    machine->op = op;
    machine->next = op + 1;
    op->run(machine, op);
    if (machine->arithmetic.fault) meet_fault(machine, op);
    wr_charge_steps(machine, op->cost);
    if (observes) observe(machine, op);
  }
}
