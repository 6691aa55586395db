#include "core/refinement/comparison.h"

#include <inttypes.h>
#include <math.h>

#include "core/case/verdict.h"

typedef struct {
  wr_arena *arena;
  wr_run_comparison tally;
  bool ignores_operands;
  const wr_run *before;
} comparer;

static char *describe(wr_arena *arena, wr_typed_scalar value) {
  wr_scalar scalar = value.scalar;
  unsigned width = value.width;
  if (value.kind == WR_FIELD_BOOL) return scalar.bits ? "true" : "false";
  double error = wr_scalar_error(scalar, width);
  if (isinf(error))
    return wr_arena_format(arena, "0x%" PRIx64 " in the bits 0x%" PRIx64,
                           scalar.bits & ~scalar.unknown, ~scalar.unknown & wr_width_mask(width));
  if (error > 0)
    return wr_arena_format(arena, "%.9g +/- %.2g", wr_float_decode(scalar.bits, width), error);
  if (value.kind == WR_FIELD_FLOAT)
    return wr_arena_format(arena, "%.9g (0x%" PRIx64 ")", wr_float_decode(scalar.bits, width),
                           scalar.bits);
  if (value.kind == WR_FIELD_SIGNED)
    return wr_arena_format(arena, "%" PRId64, wr_sign_extend(scalar.bits, width));
  return wr_arena_format(arena, "%" PRIu64 " (0x%" PRIx64 ")", scalar.bits, scalar.bits);
}

wr_witness *wr_witness_describe(wr_arena *arena, const char *place, const char *expected,
                                const char *actual) {
  wr_witness *witness = wr_witness_create(arena);
  witness->place = wr_arena_string(arena, place);
  witness->expected = wr_arena_string(arena, expected);
  witness->actual = wr_arena_string(arena, actual);
  return witness;
}

static wr_witness *differ(comparer *state, char *place, char *expected, char *actual) {
  return state->tally.difference = wr_witness_describe(state->arena, place, expected, actual);
}

// Returns the witness, whose place is still to be named, if they differ.
static wr_witness *compare_scalars(comparer *state, wr_typed_scalar before, wr_typed_scalar after,
                                   bool is_result) {
  wr_comparison outcome = before.width == after.width
                              ? wr_scalar_compare(before.scalar, after.scalar, before.width)
                              : WR_COMPARISON_UNCERTAIN;
  state->tally.results += is_result;
  state->tally.compared += is_result && outcome == WR_COMPARISON_AGREES;
  state->tally.compared_bytes +=
      is_result && outcome == WR_COMPARISON_AGREES ? before.width / 8 : 0;
  state->tally.has_undefined |= outcome == WR_COMPARISON_UNDEFINED;
  if (outcome != WR_COMPARISON_DIFFERS) return NULL;
  return differ(state, "", describe(state->arena, before), describe(state->arena, after));
}

static char *memory_place(wr_arena *arena, const wr_memory *memory, size_t offset, unsigned width) {
  const char *name = memory->kind == WR_RESOURCE(ARGUMENT)
                         ? wr_arena_format(arena, "argument %u", memory->binding)
                         : wr_arena_format(arena, "%s %u:%u",
                                           memory->kind == WR_RESOURCE(IMAGE) ? "image" : "buffer",
                                           memory->set, memory->binding);
  if (memory->array_element) name = wr_arena_format(arena, "%s[%u]", name, memory->array_element);
  if (width < 32 || offset % 4) return wr_arena_format(arena, "%s, byte %zu", name, offset);
  return wr_arena_format(arena, "%s, word %zu", name, offset / 4);
}

static void locate(comparer *state, const wr_memory *memory, size_t offset, wr_typed_scalar before,
                   wr_scalar after) {
  wr_witness *witness = state->tally.difference;
  bool is_bounded = wr_scalar_is_bounded(before.scalar);
  witness->place = memory_place(state->arena, memory, offset, before.width);
  WR_FOREACH(written, &state->before->written) {
    if (written->memory == memory && written->field.offset < offset + before.width / 8 &&
        offset < written->field.offset + WR_MAX(written->field.width / 8, 1))
      state->tally.writer = written->writer;
  }
  witness->in_buffer = memory->kind == WR_RESOURCE(BUFFER) && !memory->array_element;
  witness->set = memory->set;
  witness->binding = memory->binding;
  witness->byte_offset = (uint32_t)offset;
  witness->byte_size = before.width / 8;
  witness->expected_bits = before.scalar.bits;
  witness->actual_bits = after.bits;
  witness->defined_mask =
      wr_width_mask(before.width) & (is_bounded ? UINT64_MAX : ~before.scalar.unknown);
  witness->tolerance = is_bounded ? wr_scalar_error(before.scalar, before.width) : 0;
}

// A memory that a run never touched is NULL, and holds zeros.
static unsigned flags_in(const wr_memory *memory, size_t offset, size_t size) {
  unsigned flags = 0;
  for (size_t i = offset; memory && i < WR_MIN(offset + size, memory->size); i++)
    flags |= memory->flags[i];
  return flags;
}

static wr_typed_scalar read_as(const wr_memory *memory, size_t offset, wr_typed_scalar shape) {
  shape.scalar = memory ? wr_memory_read(memory, offset, shape.kind, shape.width) : (wr_scalar){0};
  return shape;
}

// Memory has no types: it is words, but for the inexact scalars and the bytes around them.
static wr_typed_scalar shape_at(const wr_memory *before, const wr_memory *after, size_t offset,
                                size_t size) {
  bool is_plain = !((flags_in(before, offset, 4) | flags_in(after, offset, 4)) & WR_BYTE_INEXACT);
  if (is_plain && offset % 4 == 0 && offset + 4 <= size)
    return (wr_typed_scalar){WR_FIELD_UNSIGNED, 32};
  const wr_typed_scalar *inexact = before ? wr_memory_inexact(before, offset) : NULL;
  if (!inexact && after) inexact = wr_memory_inexact(after, offset);
  return inexact && inexact->width >= 8 ? *inexact : (wr_typed_scalar){WR_FIELD_UNSIGNED, 8};
}

static void compare_memory(comparer *state, const wr_memory *before, const wr_memory *after) {
  const wr_memory *either = before ? before : after;
  size_t size = before && after ? WR_MIN(before->size, after->size) : either->size;
  for (size_t offset = 0; offset < size && !state->tally.difference;) {
    if (!((flags_in(before, offset, 4) | flags_in(after, offset, 4)) & WR_BYTE_WRITTEN)) {
      offset += 4 - offset % 4;
      continue;
    }
    wr_typed_scalar shape = shape_at(before, after, offset, size);
    wr_typed_scalar expected = read_as(before, offset, shape),
                    actual = read_as(after, offset, shape);
    bool is_result = flags_in(before, offset, shape.width / 8) & WR_BYTE_WRITTEN;
    if (compare_scalars(state, expected, actual, is_result))
      locate(state, either, offset, expected, actual.scalar);
    offset += shape.width / 8;
  }
}

const wr_memory *wr_run_counterpart(const wr_run *run, const wr_memory *memory) {
  return wr_run_memory(run, memory->kind, memory->set, memory->binding, memory->array_element);
}

static void compare_memories(comparer *state, const wr_run *before, const wr_run *after) {
  WR_FOREACH(memory, &before->memories)
    compare_memory(state, *memory, wr_run_counterpart(after, *memory));
  WR_FOREACH(memory, &after->memories) {
    if (!wr_run_counterpart(before, *memory)) compare_memory(state, NULL, *memory);
  }
}

static char *output_place(wr_arena *arena, const wr_output *output) {
  const char *name =
      output->kind == WR_OUTPUT_LOCATION   ? wr_arena_format(arena, "location %u", output->location)
      : output->kind == WR_OUTPUT_BUILT_IN ? wr_enumerant_name("BuiltIn", output->location)
                                           : wr_enumerant_name("StorageClass", output->location);
  const char *element =
      output->element ? wr_arena_format(arena, ", element %u", output->element) : "";
  return wr_arena_format(arena, "output %s%s, component %u", name, element, output->component);
}

const wr_output *wr_outputs_find_near(const wr_outputs *outputs, const wr_output *key,
                                      size_t index) {
  wr_outputs likeliest = {0};
  if (index < outputs->count) likeliest = (wr_outputs){outputs->items + index, 1};
  const wr_output *found = wr_outputs_find(&likeliest, key);
  return found ? found : wr_outputs_find(outputs, key);
}

static void compare_outputs(comparer *state, const wr_outputs *before, const wr_outputs *after) {
  for (size_t i = 0; i < before->count && !state->tally.difference; i++) {
    const wr_output *expected = &before->items[i];
    if (wr_scalar_is_undefined(expected->value.scalar) &&
        expected->value.scalar.unknown == wr_width_mask(expected->value.width))
      continue;
    const wr_output *actual = wr_outputs_find_near(after, expected, i);
    if (!actual && expected->is_unchanged) continue;
    wr_witness *witness =
        actual ? compare_scalars(state, expected->value, actual->value, true)
               : differ(state, "", describe(state->arena, expected->value), "no such output");
    if (!witness) continue;
    witness->place = output_place(state->arena, expected);
    state->tally.writer = expected->writer;
  }
}

static char *describe_effect(wr_arena *arena, const wr_effect *effect) {
  if (!effect) return "nothing more";
  const char *place =
      effect->place ? wr_arena_format(arena, " at byte %" PRIu64, effect->place) : "";
  return wr_arena_format(arena, "%s%s in invocation %u", wr_opcode_name(effect->opcode), place,
                         effect->invocation);
}

static void compare_effect(comparer *state, const wr_effect *before, const wr_effect *after) {
  if (!before || !after || before->opcode != after->opcode || before->place != after->place ||
      before->invocation != after->invocation) {
    differ(state, "", describe_effect(state->arena, before), describe_effect(state->arena, after));
    return;
  }
  state->tally.results++;
  state->tally.compared++;
  state->tally.orders_less |= !state->ignores_operands && !wr_effect_orders_all_of(after, before);
  size_t count = state->ignores_operands ? 0 : WR_MIN(before->values.count, after->values.count);
  for (size_t i = 0; i < count && !state->tally.difference; i++) {
    wr_witness *witness =
        compare_scalars(state, before->values.items[i], after->values.items[i], true);
    if (witness)
      witness->place =
          wr_arena_format(state->arena, "value %zu of %s", i, wr_opcode_name(before->opcode));
  }
  compare_outputs(state, &before->outputs, &after->outputs);
}

// How many relaxed atomics of one invocation follow one another from `first` on.
static size_t relaxed_series(const wr_run *run, size_t first) {
  const wr_effect *effects = run->effects.items;
  size_t end = first;
  while (end < run->effects.count && effects[end].is_relaxed &&
         effects[end].invocation == effects[first].invocation)
    end++;
  return end - first;
}

// Relaxed atomics order nothing, so any order will do. Where it matters, on one place, it shows in
// their results or in the memory.
static bool match_in_any_order(comparer *state, const wr_effect *before, const wr_effect *after,
                               size_t count) {
  WR_SCOPED_ARENA(scratch);
  bool *is_taken = WR_NEW_ARRAY(&scratch, bool, count);
  comparer matched = *state;
  matched.arena = &scratch;
  for (size_t i = 0, first_free = 0; i < count; i++) {
    size_t other = first_free;
    for (; other < count; other++) {
      if (is_taken[other] || before[i].place != after[other].place) continue;
      comparer attempt = matched;
      compare_effect(&attempt, &before[i], &after[other]);
      if (attempt.tally.difference) continue;
      matched = attempt;
      break;
    }
    if (other == count) return false;
    is_taken[other] = true;
    while (first_free < count && is_taken[first_free]) first_free++;
  }
  state->tally = matched.tally;
  return true;
}

static void compare_effects(comparer *state, const wr_run *before, const wr_run *after) {
  size_t count = WR_MAX(before->effects.count, after->effects.count);
  for (size_t i = 0, series_end = 0; i < count && !state->tally.difference; i++) {
    if (i >= series_end) {
      size_t length = relaxed_series(before, i);
      series_end = i + length;
      if (length > 1 && relaxed_series(after, i) == length &&
          match_in_any_order(state, &before->effects.items[i], &after->effects.items[i], length)) {
        i = series_end - 1;
        continue;
      }
    }
    compare_effect(state, i < before->effects.count ? &before->effects.items[i] : NULL,
                   i < after->effects.count ? &after->effects.items[i] : NULL);
    wr_witness *witness = state->tally.difference;
    if (witness)
      witness->place = wr_arena_format(state->arena, "effect %zu%s%s", i,
                                       *witness->place ? ", " : "", witness->place);
  }
}

wr_run_comparison wr_runs_compare(wr_arena *arena, const wr_run *before, const wr_run *after,
                                  bool ignores_operands) {
  comparer state = {arena, {before->discarded, before->discarded}, ignores_operands, before};
  if (before->discarded != after->discarded)
    differ(&state, "the fragment", before->discarded ? "discarded" : "kept",
           after->discarded ? "discarded" : "kept");
  compare_memories(&state, before, after);
  compare_outputs(&state, &before->outputs, &after->outputs);
  bool results_differ = state.tally.difference;
  if (!before->effects_omitted && !after->effects_omitted) compare_effects(&state, before, after);
  state.tally.only_effects_differ = state.tally.difference && !results_differ;
  return state.tally;
}
