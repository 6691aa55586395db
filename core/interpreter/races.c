// Finds accesses by different invocations that no barrier orders.
#include "core/interpreter/machine.h"

typedef struct {
  uint32_t invocation; // One more than its index; 0 for no access.
  uint32_t clock;
} stamp;

// Of reads and of atomics: the oldest that may still race, and the latest of another invocation.
typedef struct wr_access_history {
  stamp write, reads[2], atomics[2];
} history;

static bool happened_before(const wr_machine *machine, stamp earlier) {
  const wr_invocation *self = machine->invocation;
  if (!earlier.invocation || earlier.invocation == self->index + 1) return true;
  uint32_t local = earlier.invocation - 1 - (self->index - self->local_index);
  if (local >= machine->workgroup_size) return false;
  return earlier.clock < machine->workgroup_clock ||
         (earlier.clock < self->subgroup_clock &&
          local / machine->subgroup_size == self->local_index / machine->subgroup_size);
}

static bool both_happened_before(const wr_machine *machine, const stamp pair[2]) {
  return happened_before(machine, pair[0]) && happened_before(machine, pair[1]);
}

static _Noreturn void stop_at_race(wr_machine *machine) {
  if (machine->run->has_contended && machine->has_fenced)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "accesses that only atomics may order");
  machine->run->raced = true;
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "a data race");
}

static void check(wr_machine *machine, history *past, wr_access access, bool changes) {
  stamp now = {machine->invocation->index + 1, machine->clock};
  bool after_write = happened_before(machine, past->write);
  bool after_atomics = both_happened_before(machine, past->atomics);
  bool after_reads = both_happened_before(machine, past->reads);
  if (changes && !after_reads) stop_at_race(machine);
  if (access == WR_ACCESS_WRITE) {
    if (!after_atomics || (changes && !after_write)) stop_at_race(machine);
    machine->run->raced_harmlessly |= !after_write || !after_reads;
    if (after_write) past->write = now;
    return;
  }
  if (!after_write || (access == WR_ACCESS_READ && !after_atomics)) stop_at_race(machine);
  machine->run->has_contended |= !after_atomics;
  stamp *pair = access == WR_ACCESS_READ ? past->reads : past->atomics;
  pair[!happened_before(machine, pair[0])] = now;
}

static size_t history_count(const wr_region *base) { return base->memory.size / base->granule + 1; }

void wr_check_race(wr_machine *machine, wr_region *region, size_t offset, size_t size,
                   wr_access access, bool changes) {
  wr_region *base = region->base;
  if (!base->granule) return;
  if (!base->history)
    base->history = wr_allocate(machine, &machine->scratch, history_count(base), sizeof(history));
  uint32_t start = (uint32_t)offset + region->memory.origin;
  for (uint32_t i = start / base->granule; i * base->granule < start + size; i++)
    check(machine, &base->history[i], access, changes);
}

void wr_forget_accesses(wr_region *region) {
  if (region->history) memset(region->history, 0, history_count(region) * sizeof(history));
}
