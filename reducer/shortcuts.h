// Short cuts in judging candidates. Cuts often make a shader loop for ever, and
// finding that out in full would take most of the time. A result must be confirmed without them.
#pragma once

#include "core/judge/worker.h"

typedef struct {
  wr_worker_settings worker; // The caller's.
  double timeout_seconds;
  bool ignores_meaning;
  uint64_t step_limit;
} wr_shortcuts;

wr_shortcuts wr_shortcuts_for(const wr_case *test_case, const wr_verdict *verdict,
                              const wr_worker_settings *worker);
// The settings point to `shortcuts`.
wr_worker_settings wr_shortcuts_worker_settings(wr_shortcuts *shortcuts);
