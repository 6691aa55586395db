// Asks of one candidate at a time whether it still shows the bug. The search has one for each job.
#pragma once

#include "reducer/reducer.h"

typedef struct {
  const wr_reduce_settings *settings;
  const wr_case *original;
  const wr_verdict *goal; // NULL when a command is the test.
  wr_worker *worker;
  const wr_case *candidate;
  pid_t command_run;
} wr_tester;

// `timeout_seconds` takes the place of the worker's own.
wr_tester wr_tester_create(const wr_reduce_settings *settings, const wr_case *original,
                           const wr_verdict *goal, double timeout_seconds);
void wr_tester_destroy(wr_tester *tester);

// The candidate must live until the test is finished or abandoned.
void wr_tester_start(wr_tester *tester, const wr_case *candidate);
bool wr_tester_finish(wr_arena *arena, wr_tester *tester, wr_verdict **verdict);
void wr_tester_abandon(wr_arena *arena, wr_tester *tester);
