// A pass may decline a module, so the judge finds no bug in that. But a pass that declines most of
// what it accepted in the baseline is broken, and would pass every other test.
#pragma once

#include "triage/triage.h"

// Counts how the cases that a run tried fared. Start with `wr_refusals refusals = {arena,
// settings}`.
typedef struct {
  wr_arena *arena;
  const wr_triage_settings *settings;
  size_t accepted, newly_declined;
  const wr_case *smallest; // Of those that only the baseline accepts,
  wr_verdict *verdict;     // and why it was declined.
} wr_refusals;

// `verdict` is that of the tools under test.
void wr_refusals_count(wr_refusals *refusals, const wr_case *test_case, const wr_verdict *verdict);
// Stores a finding if most were newly declined. Otherwise the outcome is NOT_REPRODUCED.
wr_triage_result wr_refusals_conclude(const wr_refusals *refusals);
// Does both for each of the passes, on generated modules. Without a baseline it does nothing.
wr_triage_results wr_refusals_probe(wr_arena *arena, const wr_triage_settings *settings,
                                    wr_strings passes);
