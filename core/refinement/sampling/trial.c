#include "core/refinement/sampling/trial.h"

#include <inttypes.h>

#include "core/case/message.h"
#include "core/refinement/comparison.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

enum {
  // A pass may turn one step into many: a copy of an array into one for each element. So a run is
  // endless only beyond this multiple of the original's steps, and some more.
  SLOWDOWN_LIMIT = 200,
  STEP_CEILING = 300000000,
};

typedef struct {
  wr_evidence *evidence;
  const wr_input *input, *output_input;
  wr_trial_runs made;
  wr_run_options options; // For the output.
  bool is_suspect;        // The output leaves something undefined that the original defines.
} trial;

static const wr_run *original_run(const trial *state) { return state->made.runs[WR_BEFORE]; }

static void doubt(const trial *state, wr_doubt kind, const char *reason) {
  wr_evidence *evidence = state->evidence;
  wr_coverage_add_failure(&evidence->coverage, state->made.runs, kind, reason);
  wr_verdict **slots[] = {&evidence->doubt, &evidence->doubt_if_defined};
  for (size_t i = 0; i < (kind == WR_DOUBT(UNDEFINED_ORIGINAL) ? 1 : 2); i++) {
    if (!*slots[i]) *slots[i] = wr_verdict_inconclusive(evidence->arena, kind, "%s", reason);
  }
}

static void doubt_run(const trial *state, wr_side side) {
  static const struct {
    wr_doubt doubt;
    const char *predicate;
  } rows[] = {
      [WR_RUN_UNDEFINED_BEHAVIOR] = {WR_DOUBT(UNDEFINED_ORIGINAL), "has undefined behaviour"},
      [WR_RUN_STEP_LIMIT] = {WR_DOUBT(TOO_LONG), "runs too long"},
      [WR_RUN_UNSUPPORTED] = {WR_DOUBT(UNSUPPORTED), "is unsupported"},
      [WR_RUN_UNCERTAIN] = {WR_DOUBT(UNCERTAIN), "depends on how floats are rounded"},
  };
  WR_SCOPED_ARENA(scratch);
  const wr_run *run = state->made.runs[side];
  bool follows_rounding =
      side == WR_AFTER && (run->followed_uncertain || original_run(state)->followed_uncertain);
  wr_run_status status =
      follows_rounding && run->status != WR_RUN_UNSUPPORTED ? WR_RUN_UNCERTAIN : run->status;
  doubt(state, rows[status].doubt,
        wr_arena_format(&scratch, "the %s %s: %s", side == WR_BEFORE ? "original" : "output",
                        rows[status].predicate,
                        run->reason ? run->reason : wr_run_status_name(run->status)));
}

// The first finding of each kind stands, as it has the plainest input. Returns it if it is new.
static wr_verdict *report(const trial *state, wr_kind kind, wr_witness *witness) {
  wr_evidence *evidence = state->evidence;
  wr_arena *arena = evidence->arena;
  bool is_miscompile = kind == WR_KIND(MISCOMPILE);
  wr_verdict **slot = is_miscompile ? &evidence->miscompile : &evidence->introduced_ub;
  if (*slot) return NULL;
  const char *excuse = wr_pair_excuse(&evidence->pair, state->input, original_run(state));
  if (excuse) {
    *slot = wr_verdict_inconclusive(arena, WR_DOUBT(EXCUSED), "the results differ, but %s", excuse);
    return NULL;
  }
  const char *remark = evidence->pair.after->remark;
  *slot = wr_verdict_finding(arena, kind, is_miscompile ? "" : witness->place,
                             wr_arena_format(arena, "%s: expected %s, got %s%s%s", witness->place,
                                             witness->expected, witness->actual, remark ? ", " : "",
                                             remark ? remark : ""));
  (*slot)->witness = witness;
  const wr_interface *interface = wr_program_interface(evidence->pair.before->program);
  witness->input = wr_input_clone(arena, state->input);
  uint64_t steps = original_run(state)->steps;
  witness->input->expected_steps = steps > WR_DEFAULT_STEP_LIMIT / 4 ? steps : 0;
  witness->entry_point = wr_arena_string(arena, interface->entry_point);
  witness->execution_model = interface->stage;
  return *slot;
}

static void report_undefined_behavior(const trial *state, const wr_run *after,
                                      const char *expected) {
  if (state->evidence->introduced_ub) return;
  report(state, WR_KIND(INTRODUCED_UB),
         wr_witness_describe(state->evidence->arena, wr_opcode_name(after->opcode), expected,
                             after->reason));
}

static void judge_endless_run(const trial *state, const wr_run *after) {
  wr_arena *arena = state->evidence->arena;
  uint64_t steps = original_run(state)->steps;
  if (steps > STEP_CEILING / SLOWDOWN_LIMIT)
    doubt_run(state, WR_AFTER);
  else
    report(state, WR_KIND(MISCOMPILE),
           wr_witness_describe(arena, "the run",
                               wr_arena_format(arena, "an end after %" PRIu64 " steps", steps),
                               wr_arena_format(arena, "none after %" PRIu64, after->steps)));
}

// Those leave no effect, until a pass puts the memory that was copied in the variable's place.
static bool has_own_volatile_access(const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!wr_instruction_is_volatile_load(each)) continue;
    uint32_t storage = wr_type_storage_class(module, wr_type_of(module, each->operands[0]));
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) return true;
  }
  return false;
}

// Counted from 1; 0 for none.
static uint32_t position_of(const wr_runner *runner, wr_writer writer) {
  if (!writer.site) return 0;
  uint32_t position = 0;
  const wr_interface *interface = wr_program_interface(runner->program);
  for (const wr_instruction *each = interface->write_sites.items[writer.site - 1].instruction; each;
       each = each->previous)
    position++;
  return position;
}

// False if the difference is in doubt.
static bool report_difference(const trial *state, const wr_run *after,
                              wr_run_comparison comparison) {
  wr_evidence *evidence = state->evidence;
  bool only_effects = comparison.only_effects_differ;
  if (only_effects && after->effects.count > original_run(state)->effects.count &&
      has_own_volatile_access(evidence->pair.before->module)) {
    doubt(state, WR_DOUBT(UNCERTAIN),
          "a volatile access to an invocation's own variable may have moved to memory");
    return false;
  }
  wr_verdict *finding = report(state, WR_KIND(MISCOMPILE),
                               wr_message_clone(evidence->arena, &comparison.difference->base));
  if (!finding) return true;
  finding->witness->writer = position_of(evidence->pair.before, comparison.writer);
  if (only_effects) finding->symptom->difference = WR_DIFFERENCE(EFFECTS);
  if (only_effects && (evidence->pair.contract.clauses & WR_CLAUSE_TRANSLATES))
    evidence->miscompile = wr_verdict_inconclusive(evidence->arena, WR_DOUBT(EXCUSED),
                                                   "the results agree, but %s", finding->reason);
  return true;
}

static wr_run_comparison compare(wr_arena *arena, const trial *state, const wr_run *after) {
  unsigned clauses = state->evidence->pair.contract.clauses;
  bool ignores_operands = clauses & WR_CLAUSE_CHANGES_MEMORY_MODEL;
  wr_run_comparison whole = wr_runs_compare(arena, original_run(state), after, ignores_operands);
  if (!whole.only_effects_differ || !(clauses & WR_CLAUSE_ZEROES_WORKGROUP)) return whole;
  return wr_runs_compare(arena, original_run(state), wr_run_after_zeroing(arena, after),
                         ignores_operands);
}

static void compare_again(const trial *state, wr_run_options options) {
  WR_SCOPED_ARENA(scratch);
  const wr_run *after =
      wr_pair_run_output(&scratch, &state->evidence->pair, state->output_input, options);
  if (after->status != WR_RUN_OK) return;
  wr_run_comparison comparison = compare(&scratch, state, after);
  if (comparison.difference) report_difference(state, after, comparison);
}

// An undefined value may be anything, so any one choice that changes a result is a witness.
static void try_concrete_values(const trial *state) {
  static const uint64_t patterns[] = {0, UINT64_MAX, 0x4049a5a540493ca5};
  wr_run_options options = {state->options.step_limit, .fill_undefined = true};
  for (size_t i = 0; i < WR_COUNT_OF(patterns) && !state->evidence->miscompile; i++) {
    options.fill_pattern = patterns[i];
    compare_again(state, options);
    wr_verdict *finding = state->evidence->miscompile;
    if (!finding || !finding->witness) continue;
    finding->witness->needs_undefined_value = true;
    finding->reason = wr_arena_format(
        state->evidence->arena, "%s, where the output's undefined values have the bits 0x%" PRIx64,
        finding->reason, patterns[i]);
  }
}

// After a branch that rounding decides, runs that agree are evidence, and others prove nothing.
static bool is_certain(const trial *state) {
  return !original_run(state)->followed_uncertain &&
         !state->made.runs[WR_AFTER]->followed_uncertain;
}

// So it is with one invocation, whose neighbours may have undefined behaviour.
static bool can_prove(const trial *state) {
  return is_certain(state) && !state->input->only_invocation;
}

// NULL where it would show nothing new.
static const wr_run *run_with_variables_filled(wr_arena *arena, trial *state) {
  enum { FLOAT_ONE = 0x3f800000 };
  if (!wr_run_writes_undefined(original_run(state))) return NULL;
  wr_run_options options = {
      state->options.step_limit, .fill_variables = true,   FLOAT_ONE,
      .keeps_first_order = true, .follow_uncertain = true, .survives_arithmetic = true};
  const wr_pair *pair = &state->evidence->pair;
  const wr_run *run = wr_pair_run_original(arena, pair, state->input, options);
  state->made.work += run->steps + pair->before->module->instruction_count;
  return run->status == WR_RUN_OK ? run : NULL;
}

// Whether only their number kept the effects from being compared.
static bool has_too_many_effects(const wr_run *before, const wr_run *after) {
  return (before->passed_effect_limit || after->passed_effect_limit) &&
         before->effects_omitted == before->passed_effect_limit &&
         after->effects_omitted == after->passed_effect_limit;
}

static void judge_results(trial *state) {
  WR_SCOPED_ARENA(scratch);
  wr_evidence *evidence = state->evidence;
  const wr_run *after = state->made.runs[WR_AFTER];
  wr_run_comparison comparison = compare(&scratch, state, after);
  if (comparison.difference && can_prove(state)) {
    report_difference(state, after, comparison);
    return;
  }
  if (!comparison.difference && has_too_many_effects(original_run(state), after)) {
    doubt(state, WR_DOUBT(TOO_LONG), "a run has too many effects to compare");
    return;
  }
  wr_coverage_add(&evidence->coverage, state->made.runs, run_with_variables_filled(&scratch, state),
                  !comparison.difference);
  if (comparison.difference) {
    evidence->disputes += !is_certain(state);
    doubt(state, WR_DOUBT(UNCERTAIN), "the results differ after a branch that rounding decides");
    return;
  }
  evidence->results += comparison.results;
  evidence->compared += comparison.compared;
  evidence->inputs++;
  state->made.was_compared = true;
  state->is_suspect = comparison.has_undefined;
  if (comparison.has_undefined && can_prove(state)) try_concrete_values(state);
}

static void judge_output(trial *state) {
  const wr_run *after = state->made.runs[WR_AFTER];
  if (after->status == WR_RUN_OK) {
    judge_results(state);
  } else if (!can_prove(state) || after->status >= WR_RUN_UNSUPPORTED) {
    doubt_run(state, WR_AFTER);
  } else if (after->status == WR_RUN_STEP_LIMIT) {
    judge_endless_run(state, after);
  } else if (after->raced && original_run(state)->raced_harmlessly) {
    doubt(state, WR_DOUBT(UNDEFINED_ORIGINAL),
          "the original has a data race, in which the output's stores no longer agree");
  } else {
    report_undefined_behavior(state, after, "defined behaviour");
    // A wrong constant may make a division or conversion undefined on its way to a wrong result.
    compare_again(state, (wr_run_options){state->options.step_limit, .survives_arithmetic = true});
    if (after->used_undefined_value) try_concrete_values(state);
  }
}

// The sample's run, if it is the one that the runner would make.
static const wr_run *known_run(const wr_evidence *evidence, const wr_runner *runner,
                               wr_sample sample, const wr_input *input) {
  const wr_pair *pair = &evidence->pair;
  if (!sample.run || !runner->is_traced || runner->program != pair->before->program ||
      input != sample.input ||
      pair->contract.clauses & (WR_CLAUSE_RELAXES_FLOATS | WR_CLAUSE_MOVES_BINDINGS))
    return NULL;
  bool could_go_on =
      sample.run->status == WR_RUN_STEP_LIMIT
          ? runner != pair->before || sample.run->steps < evidence->options.step_limit
          : sample.run->status == WR_RUN_UNCERTAIN && evidence->options.follow_uncertain;
  return could_go_on ? NULL : sample.run;
}

static void judge_bounding(wr_arena *arena, const trial *state) {
  const wr_pair *pair = &state->evidence->pair;
  const wr_run *after = wr_pair_run_output(arena, pair, state->output_input, (wr_run_options){0});
  if (wr_pair_leaves_access_unbounded(pair, state->output_input, after))
    report_undefined_behavior(state, after, "an access that is clamped");
}

// Only the whole dispatch can prove what one of its invocations has shown.
static void try_whole_dispatch(trial *state, const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  wr_evidence *evidence = state->evidence;
  wr_input whole = *input;
  whole.only_invocation = 0;
  wr_trial_runs made = wr_evidence_add(&scratch, evidence, (wr_sample){&whole});
  state->made.work += made.work;
  evidence->has_unproven_difference |= made.runs[WR_BEFORE]->status != WR_RUN_OK &&
                                       state->made.runs[WR_AFTER]->status != WR_RUN_UNSUPPORTED;
}

wr_trial_runs wr_evidence_add(wr_arena *arena, wr_evidence *evidence, wr_sample sample) {
  const wr_pair *pair = &evidence->pair;
  trial state = {evidence, wr_pair_original_input(arena, pair, sample.input),
                 .options = evidence->options};
  if (!state.input) {
    doubt(&state, WR_DOUBT(UNSUPPORTED),
          "a new default of a specialisation constant does not fit its type");
    return state.made;
  }
  // Only constants that are frozen must not be given values.
  state.output_input =
      pair->contract.clauses & WR_CLAUSE_FIXES_SPEC_CONSTANTS ? state.input : sample.input;
  const wr_run *before = known_run(evidence, pair->before, sample, state.input);
  if (!before) before = wr_pair_run_original(arena, pair, state.input, evidence->options);
  state.made.runs[WR_BEFORE] = before;
  state.made.work = before->steps;
  if (before->status != WR_RUN_OK) {
    doubt_run(&state, WR_BEFORE);
    if (before->out_of_bounds && before->status == WR_RUN_UNDEFINED_BEHAVIOR &&
        !sample.input->only_invocation && (pair->contract.clauses & WR_CLAUSE_BOUNDS_ACCESSES))
      judge_bounding(arena, &state);
    return state.made;
  }
  state.options.step_limit =
      WR_MIN(before->steps * SLOWDOWN_LIMIT + evidence->extra_steps, STEP_CEILING);
  const wr_run *after = pair->after == pair->before && !pair->contract.clauses
                            ? before
                            : known_run(evidence, pair->after, sample, state.output_input);
  state.made.runs[WR_AFTER] =
      after ? after : wr_pair_run_output(arena, pair, state.output_input, state.options);
  state.made.work += state.made.runs[WR_AFTER]->steps;
  judge_output(&state);
  if (sample.input->only_invocation && is_certain(&state) &&
      (!state.made.was_compared || state.is_suspect))
    try_whole_dispatch(&state, sample.input);
  return state.made;
}
