// Asks of candidates whether they still show the bug, as many at once as there are jobs.
#pragma once

#include "reducer/command/command.h"
#include "reducer/goal/sameness.h"
#include "reducer/shortcuts.h"

typedef struct {
  wr_case *candidate; // NULL while the job is idle.
  wr_worker *worker;
  wr_command_run command_run;
} wr_job;

typedef struct {
  wr_arena *arena;
  const wr_reduce_settings *settings;
  const wr_case *original;
  wr_shortcuts *shortcuts;
  wr_goal goal;
  WR_VECTOR(wr_job) jobs;
  double timeout_seconds;     // Of the jobs' workers.
  wr_worker *thorough_worker; // It takes no short cuts.
  bool needs_solver;          // No sampled input shows the best case's bug.
  bool needs_thorough_search; // With short cuts, not even the original fails in its own setup.

  const wr_definedness *definedness; // NULL unless candidates must stay defined.
  wr_worker *definedness_worker;
} wr_tester;

typedef struct {
  wr_likeness likeness;
  wr_verdict *verdict; // NULL when a command is the test.
  const char *other;   // Names another bug that the candidate shows; or NULL.
} wr_test_result;

// `verdict` is the original's. `shortcuts` may be NULL. All must outlive the tester.
wr_tester *wr_tester_create(wr_arena *arena, const wr_reduce_settings *settings,
                            const wr_case *original, const wr_verdict *verdict,
                            wr_shortcuts *shortcuts);
void wr_tester_destroy(wr_tester *tester);
// These two need all jobs to be idle. The first fits the time limit to the best case's size. The
// second holds candidates to being defined from now on, if the best case is.
void wr_tester_fit_limit(wr_tester *tester, size_t size);
void wr_tester_hold_definedness(wr_tester *tester);

// NULL when all are busy.
wr_job *wr_tester_idle_job(wr_tester *tester);
// The candidate must live until the test is finished or abandoned. It may be given another input.
void wr_tester_start(wr_tester *tester, wr_job *job, wr_case *candidate);
wr_test_result wr_tester_finish(wr_arena *arena, wr_tester *tester, wr_job *job);
void wr_tester_abandon(wr_arena *arena, wr_job *job);

// The verdict on a result without any short cut, or NULL if that is not the goal's bug.
wr_verdict *wr_tester_confirm(wr_arena *arena, wr_tester *tester, const wr_case *result);
