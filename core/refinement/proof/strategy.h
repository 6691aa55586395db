// The order in which attempts are made on one pair of entry points.
#pragma once

#include "core/refinement/proof/attempt.h"

enum { WR_UNROLLING_DEPTH = 4 };

typedef struct {
  wr_assurance assurance;
  const char *reason; // Why it is not proved.
  bool is_only_hard;  // All was modelled, so smaller steps may succeed.
} wr_proof;

// `unrolled` must be zeroed. It is left with the attempt that unrolled the loops, for questions
// about what can be reached, and the caller releases its arena.
wr_proof wr_prove_entry_point(wr_arena *arena, const wr_proof_task *task, wr_attempt *unrolled);
