// Takes a loop by induction: its body runs once, from a state in which whatever it changes is a
// free variable. Values that start alike and change alike, in either program, share their variable.
// Which those are is guessed over several runs, and the guess is then part of what must be proved.
#pragma once

#include "core/refinement/proof/execution/execution.h"

// It lasts from one run of both programs to the next, and starts zeroed but for the first members.
typedef struct wr_induction {
  wr_arena *arena;
  wr_words loops[WR_SIDE_COUNT]; // The labels of their headers.
  bool takes_all_loops;
  bool goes_by_likeness; // Values are alike by their terms' likeness, and not their structure.
  wr_map summaries;
  WR_VECTOR(struct wr_carried *) carried; // Those of the latest run.
  bool has_found_more;
} wr_induction;

// After a run of both programs: whether the guess stands. If so, the obligations that justify it
// are added. If not, it has been improved for the next run.
bool wr_induction_settle(wr_induction *induction, wr_execution *execution,
                         wr_obligations *obligations);
