// The orders in which invocations take their turns. Where atomics contend, only what comes out the
// same in all of those that are tried is defined.
#include "core/base/hash.h"
#include "core/interpreter/machine.h"

// After these, the odd orders are shuffled and interleaved at random. The even ones each start one
// invocation further on, so that every invocation comes at every position.
enum { FORWARD, BACKWARD, INTERLEAVED_FROM_MIDDLE, FIRST_SHUFFLED };
enum { WORD = 4 };

uint32_t wr_order_turn(const wr_machine *machine, uint32_t position, uint32_t count) {
  static const uint32_t primes[] = {1031, 1033, 1039, 1049, 1051, 1061, 1063, 1069};
  uint32_t order = machine->order;
  if (order == FORWARD) return position;
  if (order == BACKWARD) return count - 1 - position;
  if (order == INTERLEAVED_FROM_MIDDLE) return (position + count / 2) % count;
  if (order % 2 == 0) return (position + order / 2 - 1) % count;
  uint64_t choice = wr_hash_number(order), prime = primes[choice % WR_COUNT_OF(primes)];
  return (uint32_t)((position * (count % prime ? prime : 1) + (choice >> 32)) % count);
}

bool wr_order_interleaves(uint32_t order) {
  return order == INTERLEAVED_FROM_MIDDLE || (order >= FIRST_SHUFFLED && order % 2);
}

bool wr_gives_way(wr_machine *machine, const wr_op *op) {
  wr_invocation *invocation = machine->invocation;
  // A pass may drop a load, and two programs must stay in step in the orders that are compared.
  if (!machine->interleaves || (op->opcode == SpvOpAtomicLoad && machine->order < WR_ORDER_COUNT))
    return false;
  invocation->has_given_way =
      !invocation->has_given_way && (machine->order == INTERLEAVED_FROM_MIDDLE ||
                                     wr_hash_combine(machine->order, machine->atomics_met++) % 2);
  if (!invocation->has_given_way) return false;
  invocation->next = op;
  machine->next = NULL;
  return true;
}

// These return whether anything differed.
static bool intersect_scalar(wr_typed_scalar *value, const wr_typed_scalar *other,
                             bool is_uncertain) {
  if (other && value->scalar.bits == other->scalar.bits &&
      value->scalar.unknown == other->scalar.unknown)
    return false;
  value->scalar = is_uncertain ? wr_scalar_uncertain(value->scalar.bits, value->width)
                               : wr_scalar_undefined(value->width);
  return true;
}

// By whole words, for bits that agree in a word that differs do so by chance.
static bool intersect_memory(wr_memory *memory, const wr_memory *other, bool is_uncertain) {
  bool differs = false;
  for (size_t offset = 0; other && offset < WR_MIN(memory->size, other->size); offset += WORD) {
    size_t size = WR_MIN(WORD, WR_MIN(memory->size, other->size) - offset);
    if (!memcmp(memory->data + offset, other->data + offset, size) &&
        !memcmp(memory->defined + offset, other->defined + offset, size))
      continue;
    wr_memory_forget(memory, offset, size, is_uncertain);
    differs = true;
  }
  return differs;
}

static bool have_same_effects(const wr_run *run, const wr_run *other) {
  if (run->effects.count != other->effects.count) return false;
  for (size_t i = 0; i < run->effects.count; i++) {
    const wr_effect *first = &run->effects.items[i], *second = &other->effects.items[i];
    if (first->opcode != second->opcode || first->invocation != second->invocation ||
        first->place != second->place || first->values.count != second->values.count)
      return false;
  }
  return true;
}

static void intersect_effects(wr_run *run, const wr_run *other, bool is_uncertain) {
  if (other->effects_omitted || !have_same_effects(run, other)) {
    run->effects.count = 0;
    run->effects_omitted = run->varies_by_order = true;
  }
  for (size_t i = 0; i < run->effects.count; i++)
    for (size_t k = 0; k < run->effects.items[i].values.count; k++)
      run->varies_by_order |=
          intersect_scalar(&run->effects.items[i].values.items[k],
                           &other->effects.items[i].values.items[k], is_uncertain);
}

void wr_run_intersect(wr_run *run, const wr_run *other, bool is_uncertain) {
  run->followed_uncertain |= other->followed_uncertain;
  WR_FOREACH(each, &run->memories) {
    wr_memory *memory = *each;
    run->varies_by_order |= intersect_memory(
        memory,
        wr_run_memory(other, memory->kind, memory->set, memory->binding, memory->array_element),
        is_uncertain);
  }
  WR_FOREACH(output, &run->outputs) {
    const wr_output *same = wr_outputs_find(&other->outputs, output);
    run->varies_by_order |=
        intersect_scalar(&output->value, same ? &same->value : NULL, is_uncertain);
  }
  intersect_effects(run, other, is_uncertain);
}
