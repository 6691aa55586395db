#include "core/refinement/sampling/trial.h"

#include <inttypes.h>

#include "core/refinement/sampling/trial_state.h"

enum {
  // A pass may turn one step into many: a copy of an array into one for each element. So a run is
  // endless only beyond this multiple of the original's steps, and some more.
  SLOWDOWN_LIMIT = 200,
  STEP_CEILING = 300000000,
};

static void judge_endless_run(const wr_input_trial *state, const wr_run *after) {
  wr_arena *arena = state->evidence->arena;
  uint64_t steps = wr_input_trial_original(state)->steps;
  if (steps > STEP_CEILING / SLOWDOWN_LIMIT)
    wr_input_trial_doubt_run(state, WR_AFTER);
  else
    wr_input_trial_report(
        state, WR_KIND(MISCOMPILE),
        wr_witness_describe(arena, "the run",
                            wr_arena_format(arena, "an end after %" PRIu64 " steps", steps),
                            wr_arena_format(arena, "none after %" PRIu64, after->steps)));
}

static void compare_again(const wr_input_trial *state, wr_run_options options) {
  WR_SCOPED_ARENA(scratch);
  const wr_run *after =
      wr_pair_run_output(&scratch, &state->evidence->pair, state->output_input, options);
  if (after->status != WR_RUN_OK) return;
  wr_run_comparison comparison =
      wr_input_trial_compare(&scratch, state, wr_input_trial_original(state), after);
  if (comparison.difference) wr_input_trial_report_difference(state, after, comparison);
}

// An undefined value may be anything, so any one choice that changes a result is a witness.
static void try_concrete_values(const wr_input_trial *state) {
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

// NULL where it would show nothing new.
static const wr_run *run_with_variables_filled(wr_arena *arena, wr_input_trial *state) {
  enum { FLOAT_ONE = 0x3f800000 };
  if (!wr_run_writes_undefined(wr_input_trial_original(state))) return NULL;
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

static void judge_results(wr_input_trial *state) {
  WR_SCOPED_ARENA(scratch);
  wr_evidence *evidence = state->evidence;
  const wr_run *after = state->made.runs[WR_AFTER];
  wr_run_comparison comparison =
      wr_input_trial_compare(&scratch, state, wr_input_trial_original(state), after);
  if ((comparison.difference || comparison.has_undefined) && wr_input_trial_can_prove(state) &&
      wr_input_trial_original(state)->has_contended) {
    if (!wr_input_trial_try_many_orders(state)) return;
    comparison = wr_input_trial_compare(&scratch, state, wr_input_trial_original(state), after);
  }
  if (comparison.difference && wr_input_trial_can_prove(state)) {
    wr_input_trial_report_difference(state, after, comparison);
    return;
  }
  if (!comparison.difference && has_too_many_effects(wr_input_trial_original(state), after)) {
    wr_input_trial_doubt(state, WR_DOUBT(TOO_LONG), "a run has too many effects to compare");
    return;
  }
  if (!comparison.difference && !wr_input_trial_agrees_in_each_order(state, &comparison)) return;
  wr_coverage_add(&evidence->coverage, state->made.runs, run_with_variables_filled(&scratch, state),
                  !comparison.difference);
  if (comparison.difference) {
    evidence->disputes += !wr_input_trial_is_certain(state);
    wr_input_trial_doubt(state, WR_DOUBT(UNCERTAIN),
                         "the results differ after a branch that may go either way");
    return;
  }
  evidence->results += comparison.results;
  evidence->compared += comparison.compared;
  evidence->inputs++;
  evidence->orders_less |= comparison.orders_less && wr_input_trial_is_certain(state) &&
                           !(evidence->pair.contract.clauses & WR_CLAUSE_TRANSLATES);
  if (evidence->origins)
    wr_origins_learn(evidence->origins, &evidence->pair, state->input, state->output_input, after);
  state->made.was_compared = true;
  state->is_suspect = comparison.has_undefined;
  if (comparison.has_undefined && wr_input_trial_can_prove(state)) try_concrete_values(state);
}

static void judge_output(wr_input_trial *state) {
  const wr_run *after = state->made.runs[WR_AFTER];
  if (after->status == WR_RUN_OK) {
    judge_results(state);
    return;
  }
  if (wr_input_trial_can_prove(state) && after->status < WR_RUN_UNSUPPORTED &&
      !wr_input_trial_try_many_orders(state))
    return;
  if (!wr_input_trial_can_prove(state) || after->status >= WR_RUN_UNSUPPORTED) {
    wr_input_trial_doubt_run(state, WR_AFTER);
  } else if (after->status == WR_RUN_STEP_LIMIT) {
    judge_endless_run(state, after);
  } else if (after->raced && wr_input_trial_original(state)->raced_harmlessly) {
    wr_input_trial_doubt(
        state, WR_DOUBT(UNDEFINED_ORIGINAL),
        "the original has a data race, in which the output's stores no longer agree");
  } else {
    wr_input_trial_report_undefined_behavior(state, after, "defined behaviour");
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

static void judge_bounding(wr_arena *arena, const wr_input_trial *state) {
  const wr_pair *pair = &state->evidence->pair;
  const wr_run *after = wr_pair_run_output(arena, pair, state->output_input, (wr_run_options){0});
  if (wr_pair_leaves_access_unbounded(pair, state->output_input, after))
    wr_input_trial_report_undefined_behavior(state, after, "an access that is clamped");
}

// Only the whole dispatch can prove what one of its invocations has shown.
static void try_whole_dispatch(wr_input_trial *state, const wr_input *input) {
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
  wr_input_trial state = {arena, evidence, wr_pair_original_input(arena, pair, sample.input),
                          .options = evidence->options};
  if (!state.input) {
    wr_input_trial_doubt(&state, WR_DOUBT(UNSUPPORTED),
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
    wr_input_trial_doubt_run(&state, WR_BEFORE);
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
  if (sample.input->only_invocation && wr_input_trial_is_certain(&state) &&
      (!state.made.was_compared || state.is_suspect))
    try_whole_dispatch(&state, sample.input);
  return state.made;
}
