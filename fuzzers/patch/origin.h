// Whether a patch brought a bug in. The baseline is asked about the very case, never about its key:
// a new miscompile has the same key as every old one of that pass.
#pragma once

#include "core/judge/worker.h"

typedef enum {
  WR_ORIGIN_PATCH,
  WR_ORIGIN_BASELINE,
  WR_ORIGIN_UNSURE, // The baseline fails alike, and only the reduced case can tell if by this bug.
} wr_origin;

// Where it is unsure, it may narrow the case down to the part that the baseline fails on too.
wr_origin wr_origin_find(wr_arena *arena, wr_worker *baseline, wr_case *test_case,
                         const wr_verdict *verdict);
// A quicker answer for a finding of spirv-opt on a module, from one run of the baseline's program
// up to the guilty pass. `judge` looks at its output, and may have any toolchain.
wr_origin wr_origin_by_output(const wr_toolchain *baseline, wr_worker *judge,
                              const wr_case *test_case, const wr_verdict *verdict);
// Whether another build of the tools fails on the case in a like way.
bool wr_origin_is_repeated(wr_worker *other, const wr_case *test_case, const wr_verdict *verdict);
