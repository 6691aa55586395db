// Whether a finding is known already: a suppressions file lists it, or a baseline toolchain has it.
#pragma once

#include "core/judge/worker.h"
#include "triage/causes/suppressions.h"

// A zeroed wr_known knows nothing.
typedef struct {
  wr_suppressions suppressions;
  const char *baseline; // A toolchain's prefix, or NULL.
} wr_known;

// Whether the baseline's binaries fail on the case as the verdict says that `tested` did.
bool wr_known_in_baseline(const wr_known *known, const wr_worker_settings *tested,
                          const wr_case *test_case, const wr_verdict *verdict);
// For the finding on a case that has not been reduced, the verdict to give: itself if it is new.
// The case is reduced only if a suppression could match its signature but not its symptom.
wr_verdict *wr_known_look_past(wr_arena *arena, const wr_known *known,
                               const wr_worker_settings *tested, const wr_case *test_case,
                               wr_verdict *verdict);
