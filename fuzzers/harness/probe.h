// A worker that judges with feedback, and whose counters come back to the engine's process.
#pragma once

#include "core/judge/worker.h"
#include "fuzzers/harness/counters.h"
#include "fuzzers/harness/feedback.h"

// What the last case left. A death leaves no counters.
typedef struct {
  wr_last_pass last_pass;
  wr_counter_list counters;
} wr_probe_report;

typedef struct {
  wr_worker *worker;
  wr_probe_report *report;
} wr_probe;

// A probe lasts as long as the process.
bool wr_probe_start(wr_probe *probe, wr_worker_settings settings, wr_error *error);
const wr_verdict *wr_probe_judge(wr_arena *arena, const wr_probe *probe, const wr_case *test_case);
