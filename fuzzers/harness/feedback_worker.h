// A worker that judges with feedback, and whose counters come back to the engine's process.
#pragma once

#include "core/judge/worker.h"
#include "fuzzers/harness/counters.h"
#include "fuzzers/harness/feedback.h"

// What the last case left. A death leaves no counters.
typedef struct {
  wr_last_pass last_pass;
  wr_counter_list counters;
} wr_feedback_report;

typedef struct {
  wr_worker *worker;
  wr_feedback_report *report;
  bool trusts_input;      // As wr_judge does, for the next case.
  wr_death_memory memory; // For a case that it trusts.
} wr_feedback_worker;

// It lasts as long as the process.
bool wr_feedback_worker_start(wr_feedback_worker *feedback, wr_worker_settings settings,
                              wr_error *error);
const wr_verdict *wr_feedback_worker_judge(wr_arena *arena, const wr_feedback_worker *feedback,
                                           const wr_case *test_case);
