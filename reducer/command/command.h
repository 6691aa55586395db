// A user's command as the test of whether a candidate is still interesting.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "reducer/goal/definedness.h"

enum { WR_COMMAND_TEXT_SIZE = 512 };

typedef struct wr_command_test {
  wr_strings arguments;  // The candidate's path replaces each "{}", or else is appended.
  const char *file_name; // Of the candidate, in the run's own folder.
  // All that are asked for must hold. With none of them, the command must exit with 0.
  bool wants_crash, wants_status;
  int exit_status;
  const char *pattern;    // An extended regular expression for its output; NULL for none.
  double timeout_seconds; // 0 lets wr_command_prepare choose.

  // wr_command_prepare fills these.
  bool validates;         // Invalid modules never reach the command,
  const char *target_env; // by this environment's rules.
  bool needs_our_folder;  // It works only from the current folder, so runs must not overlap.
  int crash_signal;       // The original's: another crash is another bug.
  const char *crash;      // The same for its report's; NULL if that differs from run to run.
  unsigned retries;       // For a flaky command: how often a no is asked again,
  unsigned repeats;       // and how often a yes must be given again.
} wr_command_test;

typedef struct {
  bool started, interesting, timed_out;
  bool crashes_elsewhere; // It would be interesting but for where or how it crashes.
  int crash_signal;
  char crash[WR_COMMAND_TEXT_SIZE];  // With `wants_crash`: the signal, and the symptom's detail.
  char ending[WR_COMMAND_TEXT_SIZE]; // For people: how it ended, and the end of what it printed.
} wr_command_report;

// command.c
typedef struct {
  pid_t supervisor;
  wr_command_report *report;
} wr_command_run;

// Each run has a temporary folder. That and all the processes that the run started go when it ends,
// even if we are killed. `definedness` may be NULL.
wr_command_run wr_command_start(const wr_command_test *test, const wr_definedness *definedness,
                                const wr_case *candidate);
// It gives up when `stop`, which may be NULL, gets set.
wr_command_report wr_command_finish(wr_command_run run, const volatile sig_atomic_t *stop);
// The arguments with the path in its place.
wr_strings wr_command_line(wr_arena *arena, wr_strings arguments, const char *path);

// diagnosis.c
// Fails, saying why, unless the command finds the case interesting more than once, and an empty
// shader never.
bool wr_command_prepare(wr_arena *arena, wr_command_test *test, const wr_case *test_case,
                        wr_error *error);
// Whether it still finds a result interesting, given a few tries.
bool wr_command_confirm(const wr_command_test *test, const wr_case *result);
// Demands more of a yes from now on. False when it demands as much as is worth trying.
bool wr_command_distrust(wr_command_test *test);
