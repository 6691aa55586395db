// Runs a pair of runners on one input, and adds what that shows to the evidence.
#pragma once

#include "core/case/verdict.h"
#include "core/refinement/sampling/contract.h"
#include "core/refinement/sampling/coverage.h"
#include "core/refinement/sampling/inputs.h"
#include "core/refinement/sampling/origins.h"

// What the inputs so far have shown of one entry point.
typedef struct {
  wr_arena *arena;
  wr_pair pair;
  wr_run_options options; // For the original's runs.
  uint64_t extra_steps;   // What the output may take beyond a multiple of the original's steps.
  wr_coverage coverage;
  size_t results, compared, inputs;
  size_t disputes; // Inputs on which the runs differ after a branch that rounding decides.
  // Why the first input that proved nothing did not, and the same for the first on which the
  // original may be defined.
  wr_verdict *doubt, *doubt_if_defined;
  // An invocation differs when it runs alone, where the whole dispatch proves nothing.
  bool has_unproven_difference;
  // The runs differ in one order of the invocations, in a way that another order may allow.
  bool differs_in_one_order;
  bool orders_less;                       // As in wr_run_comparison.
  wr_origins *origins;                    // NULL where nobody will ask.
  wr_verdict *miscompile, *introduced_ub; // A finding, or why it is excused.
} wr_evidence;

typedef struct {
  const wr_run *runs[WR_SIDE_COUNT]; // NULL for one that was not made.
  bool was_compared;
  uint64_t work; // The steps of these and of any further runs.
} wr_trial_runs;

// The sample's run may be NULL. Or it is one of the program that states the original's interface,
// with the evidence's options but for a lower step limit. The runs live in `arena`.
wr_trial_runs wr_evidence_add(wr_arena *arena, wr_evidence *evidence, wr_sample sample);
