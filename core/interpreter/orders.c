// Where atomics contend, only what comes out the same in other orders of the invocations is
// defined.
#include "core/interpreter/machine.h"

enum { WORD = 4 };

static void intersect_scalar(wr_typed_scalar *value, const wr_typed_scalar *other,
                             bool is_uncertain) {
  if (!other || value->scalar.bits != other->scalar.bits ||
      value->scalar.unknown != other->scalar.unknown)
    value->scalar = is_uncertain ? wr_scalar_uncertain(value->scalar.bits, value->width)
                                 : wr_scalar_undefined(value->width);
}

// By whole words, for bits that agree in a word that differs do so by chance.
static void intersect_memory(wr_memory *memory, const wr_memory *other, bool is_uncertain) {
  for (size_t offset = 0; other && offset < WR_MIN(memory->size, other->size); offset += WORD) {
    size_t size = WR_MIN(WORD, WR_MIN(memory->size, other->size) - offset);
    if (memcmp(memory->data + offset, other->data + offset, size) ||
        memcmp(memory->defined + offset, other->defined + offset, size))
      wr_memory_forget(memory, offset, size, is_uncertain);
  }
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
    run->effects_omitted = true;
  }
  for (size_t i = 0; i < run->effects.count; i++)
    for (size_t k = 0; k < run->effects.items[i].values.count; k++)
      intersect_scalar(&run->effects.items[i].values.items[k],
                       &other->effects.items[i].values.items[k], is_uncertain);
}

void wr_run_intersect(wr_run *run, const wr_run *other, bool is_uncertain) {
  if (other->status) {
    *run = *other;
    return;
  }
  run->followed_uncertain |= other->followed_uncertain;
  WR_FOREACH(each, &run->memories) {
    wr_memory *memory = *each;
    intersect_memory(
        memory,
        wr_run_memory(other, memory->kind, memory->set, memory->binding, memory->array_element),
        is_uncertain);
  }
  WR_FOREACH(output, &run->outputs) {
    const wr_output *same = wr_outputs_find(&other->outputs, output);
    intersect_scalar(&output->value, same ? &same->value : NULL, is_uncertain);
  }
  intersect_effects(run, other, is_uncertain);
}
