// Asks of one candidate at a time whether it still shows the bug. The search has one for each job.
#pragma once

#include "reducer/reducer.h"
#include "reducer/shortcuts.h"

typedef struct {
  const wr_reduce_settings *settings;
  const wr_case *original;
  const wr_verdict *goal; // To match or better. NULL when a command is the test.
  wr_worker *worker;
  const wr_case *candidate;
  pid_t command_run;
  bool holds_values; // A miscompile must also keep the goal's expected and actual value.
} wr_tester;

// `shortcuts` may be NULL, and must outlive the tester.
wr_tester wr_tester_create(const wr_reduce_settings *settings, const wr_case *original,
                           const wr_verdict *goal, wr_shortcuts *shortcuts);
void wr_tester_destroy(wr_tester *tester);

// Starts and finishes a test.
bool wr_tester_test(wr_arena *arena, wr_tester *tester, const wr_case *candidate,
                    wr_verdict **verdict);
// The candidate must live until the test is finished or abandoned.
void wr_tester_start(wr_tester *tester, const wr_case *candidate);
bool wr_tester_finish(wr_arena *arena, wr_tester *tester, wr_verdict **verdict);
void wr_tester_abandon(wr_arena *arena, wr_tester *tester);
