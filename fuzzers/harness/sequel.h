// A failing case's sequel is the same case without its guilty pass. Otherwise a shape that always
// meets a shallow bug first would never reach the passes behind it.
#pragma once

#include "core/case/symptom.h"
#include "core/tools/tool.h"

// Only `tested` needs a value at the start.
typedef struct {
  wr_toolchain tested;
  wr_arena arena;
  wr_bytes waiting;
  uint64_t last_failure; // The hash of the last case's kind and detail.
} wr_sequels;

// For each case that hands a module to spirv-opt, with an empty symptom if it showed no bug.
void wr_sequels_follow(wr_sequels *sequels, const wr_case *test_case, const wr_symptom *symptom);
// The encoded case that waits, once; or nothing.
wr_bytes wr_sequels_take(wr_arena *arena, wr_sequels *sequels);
