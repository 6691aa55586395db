// Judges a case, and sets a counter for each kind of thing that the tools did with it. That guides
// an engine even when the toolchain has no edge coverage.
#pragma once

#include "core/judge/judge.h"

typedef struct {
  bool is_seen; // The case's last pass was a step of its own, so it is known
  bool changed; // whether it changed the module.
} wr_last_pass;

// How hard a target looks at each case.
wr_effort wr_feedback_effort(void);
wr_verdict *wr_judge_with_feedback(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                   wr_last_pass *last_pass);
