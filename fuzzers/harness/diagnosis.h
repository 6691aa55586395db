// Finds the cause of a target's failing case by reducing it, within the time that an engine allows
// for one case.
#pragma once

#include "reducer/reducer.h"

// ClusterFuzz allows 25 s and 2,560 MB. That must hold a hang twice over, as blame repeats it, then
// once more with patience, and both processes' memory.
enum { WR_TARGET_SECONDS = 3, WR_PATIENT_SECONDS = 12, WR_TARGET_MIB = 1536 };

typedef struct {
  wr_finding *finding; // It has a signature, the smallest case so far, and that one's verdict.
  bool is_reduced;     // Otherwise the signature is only the symptom.
} wr_diagnosis;

static inline bool wr_verdict_ran_away(const wr_verdict *verdict) {
  return wr_kind_is_runaway(wr_verdict_kind(verdict));
}

// How a target judges cases, with this much processor time for each call of a tool.
wr_worker_settings wr_diagnosis_worker(double seconds);
// For a case that is reduced already, as a record's is.
wr_diagnosis wr_diagnosis_of_reduced(wr_arena *arena, const wr_case *reduced,
                                     const wr_verdict *verdict);
// To reduce for `seconds` by the clock. A candidate is given up when a tool takes `tool_seconds`
// over it, since cuts often make a pass run away.
wr_reduce_settings wr_diagnosis_settings(const wr_verdict *verdict, double seconds,
                                         double tool_seconds);
// It reduces with those settings; with no `seconds`, not at all.
wr_diagnosis wr_diagnose(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                         double seconds, double tool_seconds);
