// The judge stops at a case's first bug. Where that one is known, these are the cases that show
// what lies behind it.
#pragma once

#include "core/base/map.h"
#include "core/judge/worker.h"

// Start with `wr_past past = {arena, tested};`.
typedef struct {
  wr_arena *arena;
  const wr_worker_settings *tested;
  WR_VECTOR(const wr_case *) cases; // To be judged, in this order. It grows as that goes on.
  const wr_case *uncut;             // The last of them that still has the whole shader, or NULL.
  bool is_stuck; // Wrong code could not be cut out, so the other results were not compared.
  wr_map seen;
} wr_past;

#define WR_STUCK_REASON "the known bug cannot be taken out, so the other results are unchecked"

// Adds the case without the code that the known bug needs, which leaves the pass's other bugs.
// Without the bug's `reduced` case, only the module's optional parts are tried.
void wr_past_add_cut(wr_past *past, const wr_case *test_case, const wr_verdict *verdict,
                     const wr_case *reduced);
// Adds a case for the passes after the guilty one.
void wr_past_add_later_passes(wr_past *past, const wr_case *test_case, const wr_verdict *verdict);
