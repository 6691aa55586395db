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
  wr_map seen;
} wr_past;

// Adds a case for the passes after the guilty one. Given the known bug's `reduced` case, it also
// adds the case without the code that this bug needs, which leaves the pass's other bugs.
void wr_past_add(wr_past *past, const wr_case *test_case, const wr_verdict *verdict,
                 const wr_case *reduced);
