// The trace of what a run did besides changing memory.
#include <stdlib.h>

#include "core/interpreter/machine.h"

wr_effect *wr_effect_begin(wr_machine *machine, uint32_t opcode) {
  wr_run *run = machine->run;
  if (machine->is_helper) return &machine->unseen_effect;
  if (run->effects.count == WR_INTERPRETER_EFFECT_LIMIT) {
    run->effects_omitted = run->passed_effect_limit = true;
    return &run->effects.items[run->effects.count - 1];
  }
  WR_PUSH(machine->arena, &run->effects, (wr_effect){opcode, machine->invocation->index});
  return &run->effects.items[run->effects.count - 1];
}

void wr_effect_add(wr_machine *machine, wr_effect *effect, const wr_type *type,
                   const wr_scalar *value) {
  if (machine->run->effects_omitted || machine->is_helper) return;
  const wr_type *const *leaves = wr_type_leaves(machine->program, type);
  wr_charge_memory(machine, 8 * sizeof(wr_typed_scalar) * type->scalar_count);
  for (uint32_t i = 0; i < type->scalar_count; i++) {
    wr_typed_scalar scalar = {leaves[i]->kind, leaves[i]->width, value[i]};
    if (leaves[i]->opcode == SpvOpTypePointer) continue;
    if (scalar.kind == WR_FIELD_ADDRESS && !value[i].unknown) {
      scalar.kind = WR_FIELD_UNSIGNED;
      scalar.scalar.bits = wr_region_seed(wr_region_at(machine, (uint32_t)value[i].bits));
    }
    WR_PUSH(machine->arena, &effect->values, scalar);
  }
}

static int compare_effects(const void *first, const void *second) {
  const wr_effect *a = *(const wr_effect *const *)first, *b = *(const wr_effect *const *)second;
  if (a->invocation != b->invocation) return a->invocation < b->invocation ? -1 : 1;
  return (a > b) - (a < b);
}

// How the effects of different invocations interleave is the scheduler's choice, not the program's.
static void sort_by_invocation(wr_machine *machine) {
  wr_effect *effects = machine->run->effects.items;
  size_t count = machine->run->effects.count;
  if (!machine->is_concurrent || !count) return;
  const wr_effect *unsorted = wr_arena_copy(&machine->scratch, effects, count * sizeof *effects);
  const wr_effect **order = WR_NEW_ARRAY(&machine->scratch, const wr_effect *, count);
  for (size_t i = 0; i < count; i++) order[i] = &unsorted[i];
  qsort(order, count, sizeof *order, compare_effects);
  for (size_t i = 0; i < count; i++) effects[i] = *order[i];
}

void wr_effects_finish(wr_machine *machine) {
  if (machine->run->effects_omitted) machine->run->effects.count = 0;
  sort_by_invocation(machine);
  wr_effects_normalize(machine->run);
}
