// Shrinks a case for as long as it shows the same bug.
#pragma once

#include <signal.h>

#include "core/judge/worker.h"

// A failure that a candidate showed in the place of the one to keep. With the judge as the test, it
// was seen under short cuts, so judge it again before relying on it.
typedef struct {
  const char *name;   // Its key, its cause or how the command crashed, for people.
  wr_case *test_case; // One of the smallest candidates that showed it.
} wr_other_bug;
typedef WR_VECTOR(wr_other_bug) wr_other_bugs;

typedef struct {
  wr_case *test_case;  // The smallest so far; never NULL.
  wr_verdict *verdict; // Its verdict. NULL when a command is the test.
  size_t original_size, size;
  const char *unit; // What the sizes count: "instructions" or "tokens".
  size_t candidates, improvements;
  double seconds;
  bool finished;   // No pass can shrink it further; otherwise a budget or `stop` ended the search.
  bool is_defined; // It was held to running without undefined behaviour.
  bool is_in_vain; // The command took back its yes to every result, so this is the original.
  wr_other_bugs others;
} wr_reduction;

// Zeroed settings are the defaults: linked tools, one job, no limits.
typedef struct {
  wr_worker_settings worker;
  unsigned jobs; // The result does not depend on it.
  // The most candidates to test. Unlike `time_limit_seconds`, it gives the same result every time.
  size_t candidate_limit;
  double time_limit_seconds;
  const volatile sig_atomic_t *stop; // Ends the search when it becomes non-zero. May be NULL.

  // Called after each candidate. What `state` points to lives only until it returns.
  void (*progress)(void *context, const wr_reduction *state, bool improved);
  // Asked about each candidate that shows the bug, and may turn it down. May be NULL.
  bool (*accepts)(void *context, const wr_case *candidate, const wr_verdict *verdict);
  // May be NULL. Two small cases of one bug have the same text. Without it the reducer still holds
  // the symptom, and refuses a cut that brings in a construct which could fail on its own.
  const char *(*cause_of)(wr_arena *arena, void *context, const wr_case *test_case,
                          const wr_verdict *verdict);
  void *context;

  // The shader alone must also go on failing with the passes, options and inputs that it came with.
  bool keep_original_setup;
  bool allows_undefined;    // Otherwise a shader that runs without undefined behaviour goes on so.
  uint32_t target_function; // If not 0, only this SPIR-V function may change.
  const struct wr_command_test *command; // If not NULL, the test instead of the verdict's key.
} wr_reduce_settings;

// `verdict` is the case's finding, or NULL with a command. The result lives in `arena`; at worst it
// is a copy of the case itself.
wr_reduction wr_reduce(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                       const wr_reduce_settings *settings);
