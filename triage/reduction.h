// Reduces a failing case to a finding, without letting it slip into a lesser bug.
#pragma once

#include "triage/triage.h"

// What the reduced case must keep, besides its symptom.
typedef struct {
  const wr_triage_settings *settings;
  bool avoids_baseline;
  struct wr_device *must_confirm; // May be NULL.
} wr_reduction_guard;

// It has a signature, and is not yet confirmed.
wr_finding *wr_finding_create(wr_arena *arena, const wr_worker_settings *tested,
                              const wr_case *original, const wr_case *reduced,
                              const wr_verdict *verdict);
wr_finding *wr_finding_reduce(wr_arena *arena, wr_reduction_guard guard, const wr_case *original,
                              const wr_verdict *verdict);
