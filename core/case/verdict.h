// Making and naming verdicts.
#pragma once

#include "core/case/symptom.h"

// A verdict that is neither inconclusive nor a finding. Every verdict has a symptom, if an empty
// one.
wr_verdict *wr_verdict_create(wr_arena *arena, wr_outcome outcome, const char *reason_format, ...)
    __attribute__((format(printf, 3, 4)));
wr_verdict *wr_verdict_inconclusive(wr_arena *arena, wr_doubt doubt, const char *reason_format, ...)
    __attribute__((format(printf, 3, 4)));
// A finding that blames nobody yet. The complaint may be empty, and must not change as the case
// shrinks.
wr_verdict *wr_verdict_finding(wr_arena *arena, wr_kind kind, const char *complaint,
                               const char *reason);
wr_witness *wr_witness_create(wr_arena *arena);

static inline bool wr_verdict_is_finding(const wr_verdict *verdict) {
  return verdict->outcome == WR_OUTCOME(FINDING);
}
static inline wr_kind wr_verdict_kind(const wr_verdict *verdict) { return verdict->symptom->kind; }
static inline const char *wr_verdict_culprit(const wr_verdict *verdict) {
  return wr_symptom_culprit(verdict->symptom);
}
// "" for a verdict that is no finding.
static inline const char *wr_verdict_key(wr_arena *arena, const wr_verdict *verdict) {
  return wr_verdict_is_finding(verdict) ? wr_symptom_key(arena, verdict->symptom) : "";
}
wr_exit_status wr_verdict_exit_status(const wr_verdict *verdict);
const char *wr_outcome_name(wr_arena *arena, wr_outcome outcome);

// The first line of a tool's message without ids, numbers, types and names from the shader: a
// symptom's complaint.
const char *wr_verdict_generalize(wr_arena *arena, const char *message);
