// One trial in progress: trial.c makes its runs, trial_orders.c those in further orders of the
// invocations, and trial_reports.c adds what they show to the evidence.
#pragma once

#include "core/refinement/comparison.h"
#include "core/refinement/sampling/trial.h"

typedef struct {
  wr_arena *arena; // For the runs.
  wr_evidence *evidence;
  const wr_input *input, *output_input;
  wr_trial_runs made;
  wr_run_options options; // For the output.
  bool is_suspect;        // The output leaves something undefined that the original defines.
  bool has_tried_many_orders;
} wr_input_trial;

static inline const wr_run *wr_input_trial_original(const wr_input_trial *state) {
  return state->made.runs[WR_BEFORE];
}

// After a branch that rounding decides, runs that agree are evidence, and others prove nothing.
static inline bool wr_input_trial_is_certain(const wr_input_trial *state) {
  return !wr_input_trial_original(state)->followed_uncertain &&
         !state->made.runs[WR_AFTER]->followed_uncertain;
}

// So it is with one invocation, whose neighbours may have undefined behaviour.
static inline bool wr_input_trial_can_prove(const wr_input_trial *state) {
  return wr_input_trial_is_certain(state) && !state->input->only_invocation;
}

// trial_reports.c
void wr_input_trial_doubt(const wr_input_trial *state, wr_doubt kind, const char *reason);
// For a run that did not end well.
void wr_input_trial_doubt_run(const wr_input_trial *state, wr_side side);
// The first finding of each kind stands, as it has the plainest input. Returns it if it is new.
wr_verdict *wr_input_trial_report(const wr_input_trial *state, wr_kind kind, wr_witness *witness);
void wr_input_trial_report_undefined_behavior(const wr_input_trial *state, const wr_run *after,
                                              const char *expected);
void wr_input_trial_report_difference(const wr_input_trial *state, const wr_run *after,
                                      wr_run_comparison comparison);
// Under the contract.
wr_run_comparison wr_input_trial_compare(wr_arena *arena, const wr_input_trial *state,
                                         const wr_run *before, const wr_run *after);

// trial_orders.c
// A finding must hold whatever the order of the original's invocations. False if one of the further
// orders leaves the original without results.
bool wr_input_trial_try_many_orders(wr_input_trial *state);
// What varies with the order of the invocations can be compared only in one order at a time.
bool wr_input_trial_agrees_in_each_order(wr_input_trial *state, wr_run_comparison *whole);
