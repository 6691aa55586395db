// Atomics and memory barriers.
#include "core/interpreter/instructions/instructions.h"

enum {
  ORDERING = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
             SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask
};

// An untyped pointer leaves the type to the result or the value.
static const wr_type *target_type(wr_machine *machine, const wr_op *op) {
  const wr_type *type = wr_pointee(wr_value_type(machine, op, 0),
                                   op->count ? op->type : wr_value_type(machine, op, 3));
  if (type->scalar_count != 1) wr_run_unsupported(machine, op);
  return type;
}

static void note_amount(wr_machine *machine, const wr_op *op, wr_effect *effect) {
  const wr_type *type = target_type(machine, op);
  wr_scalar amount =
      wr_op_operand_count(op) > 3 ? *wr_value(machine, op, 3) : (wr_scalar){.bits = 1};
  if (op->variant == WR_OP_ISub)
    amount = wr_operate1(&(wr_arithmetic){.width = (uint8_t)type->width}, WR_OP_SNegate, amount);
  effect->opcode = SpvOpAtomicIAdd;
  wr_effect_add(machine, effect, type, &amount);
}

static void note_atomic(wr_machine *machine, const wr_op *op, uint32_t first_value) {
  uint64_t pointer = wr_value(machine, op, 0)->bits, semantics = wr_value(machine, op, 2)->bits;
  wr_effect ordering = {op->opcode};
  wr_effect_set_ordering(machine, &ordering, wr_value(machine, op, 1)->bits, semantics);
  // No other workgroup sees this memory.
  if (!ordering.semantics && ordering.memory_scope < SpvScopeWorkgroup &&
      wr_value_type(machine, op, 0)->storage_class == SpvStorageClassWorkgroup)
    ordering.memory_scope = SpvScopeWorkgroup;
  bool is_relaxed = !ordering.semantics && !(semantics & SpvMemorySemanticsVolatileMask) &&
                    !wr_pointer_is_volatile(machine, pointer);
  if (is_relaxed && op->opcode == SpvOpAtomicLoad) return;
  wr_effect *effect = wr_effect_begin(machine, op->opcode);
  effect->place = wr_pointer_place(machine, pointer);
  effect->memory_scope = ordering.memory_scope;
  effect->semantics = ordering.semantics;
  effect->released = ordering.released;
  effect->target = wr_pointer_target(machine, pointer);
  effect->is_relaxed = is_relaxed;
  if (op->variant == WR_OP_IAdd || op->variant == WR_OP_ISub)
    note_amount(machine, op, effect);
  else
    for (uint32_t i = first_value; i < wr_op_operand_count(op); i++)
      wr_effect_add(machine, effect, wr_value_type(machine, op, i), wr_value(machine, op, i));
}

// Reads the old value into the result, if there is one, and notes the operands from `first` on.
static wr_scalar begin(wr_machine *machine, const wr_op *op, uint32_t first) {
  const wr_type *type = target_type(machine, op);
  wr_scalar old;
  wr_load(machine, wr_value(machine, op, 0), wr_value_type(machine, op, 0)->layout, type, &old,
          WR_ACCESS_ATOMIC);
  if (machine->is_helper) old = wr_program_undefined(machine->program, type->width);
  if (op->count) *wr_result(machine, op) = old;
  machine->has_fenced |= (wr_value(machine, op, 2)->bits & ORDERING) != 0;
  note_atomic(machine, op, first);
  return old;
}

static void finish(wr_machine *machine, const wr_op *op, wr_scalar value) {
  wr_store(machine, wr_value(machine, op, 0), wr_value_type(machine, op, 0)->layout,
           target_type(machine, op), &value, WR_ACCESS_ATOMIC);
}

static wr_arithmetic *arithmetic_on_target(wr_machine *machine, const wr_op *op) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  arithmetic->width = (uint8_t)target_type(machine, op)->width;
  return arithmetic;
}

static void run_load(wr_machine *machine, const wr_op *op) {
  if (!wr_gives_way(machine, op)) begin(machine, op, 3);
}

static void run_exchange(wr_machine *machine, const wr_op *op) {
  if (wr_gives_way(machine, op)) return;
  begin(machine, op, 3);
  finish(machine, op, *wr_value(machine, op, 3));
}

// Increment and decrement have no value operand.
static void run_update(wr_machine *machine, const wr_op *op) {
  if (wr_gives_way(machine, op)) return;
  wr_scalar old = begin(machine, op, 3);
  wr_scalar value =
      wr_op_operand_count(op) > 3 ? *wr_value(machine, op, 3) : (wr_scalar){.bits = 1};
  finish(machine, op, wr_operate2(arithmetic_on_target(machine, op), op->variant, old, value));
}

static void run_compare_exchange(wr_machine *machine, const wr_op *op) {
  if (wr_gives_way(machine, op)) return;
  wr_scalar old = begin(machine, op, 4);
  wr_arithmetic *arithmetic = arithmetic_on_target(machine, op);
  wr_scalar equal = wr_operate2(arithmetic, WR_OP_IEqual, old, *wr_value(machine, op, 5));
  if (equal.bits || equal.unknown)
    finish(machine, op,
           wr_operate3(arithmetic, WR_OP_Select, equal, *wr_value(machine, op, 4), old));
}

static void run_flag(wr_machine *machine, const wr_op *op) {
  if (wr_gives_way(machine, op)) return;
  wr_scalar old = begin(machine, op, 3);
  if (op->count) *wr_result(machine, op) = wr_scalar_derive(old.bits != 0, 1, &old, 1);
  finish(machine, op, (wr_scalar){.bits = op->opcode == SpvOpAtomicFlagTestAndSet});
}

static void run_memory_barrier(wr_machine *machine, const wr_op *op) {
  machine->has_fenced = true;
  wr_effect barrier = {op->opcode, machine->invocation->index};
  wr_effect_set_ordering(machine, &barrier, wr_value(machine, op, 0)->bits,
                         wr_value(machine, op, 1)->bits);
  if (barrier.semantics) *wr_effect_begin(machine, op->opcode) = barrier;
}

wr_row wr_atomic_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpAtomicLoad, run_load);
    WR_ROW(SpvOpAtomicStore, run_exchange);
    WR_ROW(SpvOpAtomicExchange, run_exchange);
    WR_ROW(SpvOpAtomicCompareExchange, run_compare_exchange);
    WR_ROW(SpvOpAtomicCompareExchangeWeak, run_compare_exchange);
    WR_ROW(SpvOpAtomicIIncrement, run_update, WR_OP_IAdd);
    WR_ROW(SpvOpAtomicIDecrement, run_update, WR_OP_ISub);
    WR_ROW(SpvOpAtomicIAdd, run_update, WR_OP_IAdd);
    WR_ROW(SpvOpAtomicISub, run_update, WR_OP_ISub);
    WR_ROW(SpvOpAtomicSMin, run_update, WR_OP_SMin);
    WR_ROW(SpvOpAtomicUMin, run_update, WR_OP_UMin);
    WR_ROW(SpvOpAtomicSMax, run_update, WR_OP_SMax);
    WR_ROW(SpvOpAtomicUMax, run_update, WR_OP_UMax);
    WR_ROW(SpvOpAtomicAnd, run_update, WR_OP_BitwiseAnd);
    WR_ROW(SpvOpAtomicOr, run_update, WR_OP_BitwiseOr);
    WR_ROW(SpvOpAtomicXor, run_update, WR_OP_BitwiseXor);
    WR_ROW(SpvOpAtomicFAddEXT, run_update, WR_OP_FAdd);
    WR_ROW(SpvOpAtomicFMinEXT, run_update, WR_OP_NMin);
    WR_ROW(SpvOpAtomicFMaxEXT, run_update, WR_OP_NMax);
    WR_ROW(SpvOpAtomicFlagTestAndSet, run_flag);
    WR_ROW(SpvOpAtomicFlagClear, run_flag);
    WR_ROW(SpvOpMemoryBarrier, run_memory_barrier);
  default: return (wr_row){0};
  }
}
