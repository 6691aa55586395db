// Whether a candidate's finding is the bug that is being kept. Two bugs can have one symptom, and
// only a small case tells them apart, so what is held changes as the case shrinks.
#pragma once

#include "reducer/goal/suspects.h"
#include "reducer/reducer.h"

// In the order in which a reduction goes through them.
typedef enum {
  WR_HOLD_VALUES,   // The very wrong value, which leaves only the code that makes it.
  WR_HOLD_SUSPECTS, // A cut that changes that value may add no suspect.
  WR_HOLD_CAUSE,    // Nor may it change the cause, now that the case is small enough to show one.
} wr_hold;

typedef struct {
  const wr_reduce_settings *settings;
  wr_hold hold;
  const wr_case *test_case; // The best so far.
  const wr_verdict *verdict;

  wr_arena arena;
  const wr_suspects *suspects; // NULL until they are needed, as is the cause.
  const char *cause;
} wr_goal;

typedef enum {
  WR_BUG_LOST,
  WR_BUG_IN_DOUBT, // It has the symptom, and a later hold may let it through.
  WR_BUG_KEPT,
} wr_likeness;

// Both must live until the next call, or until the goal's arena is released.
void wr_goal_move_to(wr_goal *goal, const wr_case *test_case, const wr_verdict *verdict);
// The same symptom, and a witness that is no harder to confirm.
bool wr_goal_has_symptom(const wr_goal *goal, const wr_verdict *verdict);
// If the candidate shows another bug, `other` gets its key or cause.
wr_likeness wr_goal_compare(wr_arena *arena, wr_goal *goal, const wr_case *candidate,
                            const wr_verdict *verdict, const char **other);
