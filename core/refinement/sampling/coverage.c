#include "core/refinement/sampling/coverage.h"

#include <float.h>
#include <math.h>

#include "core/base/hash.h"
#include "core/case/verdict.h"
#include "core/refinement/comparison.h"

// A bound is tight if it is within this share of the result, or of SMALLEST_RESULT.
#define TIGHT_SHARE 0x1p-5
#define SMALLEST_RESULT 0x1p-12
// Two evaluations in the written order that lie this near are the same but for a few roundings.
#define SAME_SHARE 0x1p-12
// Where there is no bound, those that lie further apart than this are in dispute, however small.
#define DISPUTED_SHARE 0x1p-8
#define NEAR_UNDERFLOW 0x1p-100
#define NO_BOUND 1e30

typedef struct {
  double looseness;
  wr_doubt doubt;
  double slack; // Positive if it is disputed.
} grade;

wr_coverage wr_coverage_create(wr_arena *arena, const wr_runner *const runners[WR_SIDE_COUNT]) {
  wr_coverage coverage = {arena};
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    coverage.has_halves |= wr_module_has_capability(runners[side]->module, SpvCapabilityFloat16);
    if (!runners[side]->is_traced || (side == WR_AFTER && runners[side] == runners[WR_BEFORE]))
      continue;
    coverage.interfaces[side] = wr_program_interface(runners[side]->program);
    coverage.blocks[side] =
        WR_NEW_ARRAY(arena, wr_block_state, coverage.interfaces[side]->block_count);
  }
  return coverage;
}

static bool is_wholly_undefined(wr_typed_scalar value) {
  return wr_scalar_is_undefined(value.scalar) && value.scalar.unknown == wr_width_mask(value.width);
}

// Each scalar has the bits of one right execution. If those agree, no bound is needed.
static grade grade_float(const wr_coverage *coverage, wr_scalar before, wr_scalar after,
                         unsigned width) {
  double expected = wr_float_decode(before.bits, width);
  double gap = fabs(wr_float_decode(after.bits, width) - expected);
  double size = fmax(fabs(expected), SMALLEST_RESULT);
  if (!isfinite(expected)) return (grade){NO_BOUND, WR_DOUBT(UNCERTAIN)};
  double bound = wr_scalar_error(before, width) + wr_scalar_error(after, width);
  bool is_disputed = !(gap <= fmax(size, 0x1p-4) * TIGHT_SHARE) ||
                     (!coverage->has_halves && isinf(bound) &&
                      gap > fmax(fabs(expected), NEAR_UNDERFLOW) * DISPUTED_SHARE);
  if (!is_disputed && gap <= size * SAME_SHARE) return (grade){0};
  return (grade){fmin(fmax(bound, gap) / (size * TIGHT_SHARE), NO_BOUND), WR_DOUBT(UNCERTAIN),
                 is_disputed ? fmax(fmin(bound / gap, NO_BOUND), 1) : 0};
}

static grade grade_result(const wr_coverage *coverage, wr_typed_scalar before,
                          wr_typed_scalar after, const wr_typed_scalar *filled) {
  wr_scalar expected = before.scalar, actual = after.scalar;
  if (is_wholly_undefined(before))
    return filled && !is_wholly_undefined(*filled) ? (grade){1}
                                                   : (grade){DBL_MAX, WR_DOUBT(NO_RESULT)};
  wr_comparison outcome = wr_scalar_compare(expected, actual, before.width);
  if (before.width != after.width || outcome == WR_COMPARISON_UNDEFINED ||
      (wr_scalar_is_uncertain(expected) && is_wholly_undefined(after)))
    return (grade){NO_BOUND, WR_DOUBT(UNCERTAIN), NO_BOUND};
  bool is_exact = !wr_scalar_is_uncertain(expected) && !wr_scalar_is_uncertain(actual);
  if (is_exact && outcome == WR_COMPARISON_AGREES) return (grade){0};
  bool is_float = before.kind == WR_FIELD_FLOAT || wr_scalar_is_bounded(expected) ||
                  wr_scalar_is_bounded(actual);
  if (is_float && before.width >= 16) return grade_float(coverage, expected, actual, before.width);
  if (expected.bits == actual.bits || outcome == WR_COMPARISON_AGREES) return (grade){0};
  return (grade){NO_BOUND, WR_DOUBT(UNCERTAIN), NO_BOUND};
}

static void note(wr_coverage *coverage, wr_target key, grade result) {
  uint64_t hash = wr_hash_combine((uint64_t)key.site << 32 | key.component,
                                  (uint64_t)key.opcode << 1 | key.side);
  wr_map_value *number = wr_map_insert(coverage->arena, &coverage->target_numbers, hash);
  if (!number->number) {
    key.looseness = INFINITY;
    WR_PUSH(coverage->arena, &coverage->targets, key);
    number->number = coverage->targets.count;
  }
  wr_target *target = &coverage->targets.items[number->number - 1];
  if (target->latest_trial != coverage->trials)
    target->latest_looseness = target->latest_slack = INFINITY;
  target->latest_trial = coverage->trials;
  target->latest_looseness = fmin(target->latest_looseness, result.looseness);
  if (result.looseness < target->looseness) target->doubt = result.doubt;
  target->looseness = fmin(target->looseness, result.looseness);
  bool is_disputed = result.slack > 0;
  target->results += result.looseness <= 1 || is_disputed;
  target->disputed += is_disputed;
  if (is_disputed) target->latest_slack = fmin(target->latest_slack, result.slack);
}

static wr_target written_by(wr_side side, wr_writer writer) {
  return (wr_target){side, writer.site, .component = writer.component};
}

// A memory that a run never touched holds zeros.
static wr_typed_scalar read_field(const wr_memory *memory, wr_field field) {
  return (wr_typed_scalar){field.kind, field.width,
                           memory ? wr_memory_read(memory, field.offset, field.kind, field.width)
                                  : (wr_scalar){0}};
}

// What both programs write is noted as the original's, if that says who wrote it.
static void note_written(wr_coverage *coverage, const wr_run *const runs[], const wr_run *filled,
                         wr_side side) {
  const wr_memory *own = NULL, *other = NULL, *refilled = NULL;
  WR_FOREACH(written, &runs[side]->written) {
    if (written->memory != own) {
      own = written->memory;
      other = wr_run_counterpart(runs[!side], own);
      refilled = filled ? wr_run_counterpart(filled, own) : NULL;
    }
    size_t offset = written->field.offset;
    if (side == WR_AFTER && coverage->interfaces[WR_BEFORE] && other && offset < other->size &&
        other->flags[offset] & WR_BYTE_WRITTEN)
      continue;
    wr_typed_scalar values[] = {read_field(own, written->field), read_field(other, written->field),
                                read_field(refilled, written->field)};
    note(coverage, written_by(side, written->writer),
         grade_result(coverage, values[side], values[!side], refilled ? &values[2] : NULL));
  }
}

static void note_outputs(wr_coverage *coverage, const wr_outputs *before, const wr_outputs *after,
                         const wr_outputs *filled) {
  for (size_t i = 0; i < before->count; i++) {
    const wr_output *expected = &before->items[i];
    bool is_traced = coverage->interfaces[WR_BEFORE];
    if (is_traced && !expected->writer.site && is_wholly_undefined(expected->value)) continue;
    const wr_output *actual = wr_outputs_find_near(after, expected, i);
    if (!actual) continue;
    const wr_output *refilled = filled ? wr_outputs_find_near(filled, expected, i) : NULL;
    note(
        coverage,
        is_traced ? written_by(WR_BEFORE, expected->writer) : written_by(WR_AFTER, actual->writer),
        grade_result(coverage, expected->value, actual->value, refilled ? &refilled->value : NULL));
  }
}

// An operand that is undefined, as a fresh payload is, says nothing to whoever gets it.
static void note_effect(wr_coverage *coverage, const wr_effect *before, const wr_effect *after,
                        const wr_effect *filled) {
  for (uint32_t i = 0; i < WR_MIN(before->values.count, after->values.count); i++) {
    if (is_wholly_undefined(before->values.items[i])) continue;
    note(coverage, (wr_target){.opcode = before->opcode, .component = i},
         grade_result(coverage, before->values.items[i], after->values.items[i], NULL));
  }
  note_outputs(coverage, &before->outputs, &after->outputs, filled ? &filled->outputs : NULL);
}

// A write outside an image leaves nothing to compare.
static void note_lost_writes(wr_coverage *coverage, const wr_run *run, wr_side side) {
  const wr_interface *interface = coverage->interfaces[side];
  for (uint32_t site = 1; run->overruns.count && site <= interface->write_sites.count; site++) {
    if (!run->sites_run[site - 1] ||
        interface->write_sites.items[site - 1].instruction->opcode != SpvOpImageWrite)
      continue;
    bool has_result = false;
    WR_FOREACH(written, &run->written) has_result |= written->writer.site == site;
    if (!has_result) note(coverage, (wr_target){side, site}, (grade){DBL_MAX, WR_DOUBT(NO_RESULT)});
  }
}

static void note_results(wr_coverage *coverage, const wr_run *const runs[], const wr_run *filled,
                         bool agree) {
  const wr_run *before = runs[WR_BEFORE], *after = runs[WR_AFTER];
  wr_side traced = coverage->interfaces[WR_BEFORE] ? WR_BEFORE : WR_AFTER;
  if (!runs[traced]->sites_run) return;
  note_lost_writes(coverage, runs[traced], traced);
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    if (coverage->interfaces[side]) note_written(coverage, runs, filled, side);
  }
  if (!after->discarded)
    note_outputs(coverage, &before->outputs, &after->outputs, filled ? &filled->outputs : NULL);
  for (size_t i = 0; agree && i < WR_MIN(before->effects.count, after->effects.count); i++)
    note_effect(coverage, &before->effects.items[i], &after->effects.items[i],
                filled && i < filled->effects.count ? &filled->effects.items[i] : NULL);
}

static bool has_undefined_output(const wr_outputs *outputs) {
  WR_FOREACH(output, outputs) {
    if (output->writer.site && is_wholly_undefined(output->value)) return true;
  }
  return false;
}

bool wr_run_writes_undefined(const wr_run *run) {
  WR_FOREACH(written, &run->written) {
    if (is_wholly_undefined(read_field(written->memory, written->field))) return true;
  }
  WR_FOREACH(effect, &run->effects) {
    if (has_undefined_output(&effect->outputs)) return true;
  }
  return has_undefined_output(&run->outputs);
}

static bool reaches(const wr_run *run, size_t block) {
  return run && block < run->block_count && run->reached[block];
}

void wr_coverage_add(wr_coverage *coverage, const wr_run *const runs[WR_SIDE_COUNT],
                     const wr_run *filled, bool agree) {
  coverage->trials++;
  note_results(coverage, runs, filled, agree);
  uint64_t loose = 0;
  WR_FOREACH(target, &coverage->targets) {
    if (target->latest_trial == coverage->trials && target->latest_looseness > 1)
      loose |= wr_target_bit(coverage, target);
  }
  for (wr_side side = 0; agree && side < WR_SIDE_COUNT; side++) {
    for (size_t i = 0; i < wr_coverage_block_count(coverage, side); i++) {
      wr_block_state *block = &coverage->blocks[side][i];
      if (!reaches(runs[side], i)) continue;
      block->loose_targets = block->was_reached ? block->loose_targets & loose : loose;
      block->was_reached = true;
    }
  }
}

void wr_coverage_add_failure(wr_coverage *coverage, const wr_run *const runs[WR_SIDE_COUNT],
                             wr_doubt doubt, const char *reason) {
  const wr_verdict *failure = NULL;
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    for (size_t i = 0; i < wr_coverage_block_count(coverage, side); i++) {
      wr_block_state *block = &coverage->blocks[side][i];
      if (block->was_reached || block->failure || !reaches(runs[side], i)) continue;
      if (!failure) failure = wr_verdict_inconclusive(coverage->arena, doubt, "%s", reason);
      block->failure = failure;
    }
  }
}
