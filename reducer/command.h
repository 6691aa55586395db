// A user's command as the test of whether a candidate is still interesting.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "core/case/case.h"

typedef struct wr_command_test {
  wr_strings arguments;  // The candidate's path replaces each "{}", or else is appended.
  const char *file_name; // Of the candidate, in the run's own folder.
  // All that are asked for must hold. With none of them, the command must exit with 0.
  bool wants_crash, wants_status;
  int exit_status;
  const char *pattern;    // An extended regular expression for its output; NULL for none.
  double timeout_seconds; // 0 lets wr_command_test_prepare choose.

  // wr_command_test_prepare fills these.
  bool validates;         // Invalid modules never reach the command,
  const char *target_env; // by this environment's rules.
  bool needs_our_folder;  // It works only from the current folder, so runs must not overlap.
  int crash_signal;       // The original's: another crash is another bug.
} wr_command_test;

// Fails, saying why, unless the command finds the case interesting every time, and an empty shader
// not.
bool wr_command_test_prepare(wr_arena *arena, wr_command_test *test, const wr_case *test_case,
                             wr_error *error);

// Each run has a temporary folder. That and all the processes that the run started go when it ends,
// even if we are killed.
pid_t wr_command_test_start(const wr_command_test *test, const wr_case *candidate);
// Whether the candidate is interesting. It gives up when `stop`, which may be NULL, gets set.
bool wr_command_test_finish(pid_t run, const volatile sig_atomic_t *stop);
void wr_command_test_cancel(pid_t run);

typedef struct {
  bool started, interesting, timed_out;
  int crash_signal;
  char ending[512]; // For people: how it ended, and the end of what it printed.
} wr_command_report;

// One whole run.
wr_command_report wr_command_test_run(const wr_command_test *test, const wr_case *candidate);
