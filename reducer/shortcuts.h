// Short cuts in judging candidates. Cuts often make a shader loop for ever, and finding that out in
// full would take most of the time. A result must be confirmed without them.
#pragma once

#include "core/judge/worker.h"

typedef struct {
  wr_worker_settings worker; // The caller's.
  bool ignores_meaning;
  uint64_t step_limit;
  double hang_seconds; // For a hang: the processor time after which a small case counts as one.
} wr_shortcuts;

wr_shortcuts wr_shortcuts_for(const wr_case *test_case, const wr_verdict *verdict,
                              const wr_worker_settings *worker);
// For another try, after a result did not hold. False when there is no short cut left to weaken.
bool wr_shortcuts_weaken(wr_shortcuts *shortcuts);
// The caller's settings without the long search for inputs and without the solver. What they find
// is real, but they find less.
static inline wr_worker_settings wr_worker_quick(wr_worker_settings settings) {
  settings.effort = (wr_effort){.is_quick = true};
  return settings;
}
// For candidates of at most `size` instructions or tokens. The settings point to `shortcuts`.
wr_worker_settings wr_shortcuts_worker_settings(wr_shortcuts *shortcuts, size_t size);
