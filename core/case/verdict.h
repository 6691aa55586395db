// Making and naming verdicts.
#pragma once

#include "core/case/case.h"

// A verdict that is no finding.
wr_verdict *wr_verdict_create(wr_arena *arena, wr_outcome outcome, const char *reason_format, ...)
    __attribute__((format(printf, 3, 4)));
// `detail` ends the key. It must not change as the case shrinks, and may be empty.
wr_verdict *wr_verdict_create_finding(wr_arena *arena, wr_kind kind, const char *culprit,
                                      const char *detail, const char *reason);
// Names another culprit, in the key too.
void wr_verdict_blame(wr_arena *arena, wr_verdict *verdict, const char *culprit);
wr_witness *wr_witness_create(wr_arena *arena);

static inline bool wr_verdict_is_finding(const wr_verdict *verdict) {
  return verdict->outcome == WR_OUTCOME(FINDING);
}
wr_exit_status wr_verdict_exit_status(const wr_verdict *verdict);
const char *wr_outcome_name(wr_arena *arena, wr_outcome outcome);
const char *wr_kind_name(wr_arena *arena, wr_kind kind);

// The first line of a tool's message without ids, numbers, types and names from the shader, for a
// key.
const char *wr_verdict_generalize(wr_arena *arena, const char *message);
