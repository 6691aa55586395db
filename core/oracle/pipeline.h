// Judges a SPIR-V module through its passes, and finds the pass to blame.
#pragma once

#include "core/oracle/judge.h"

// NULL when the SPIR-V case is valid; otherwise the verdict to give.
wr_verdict *wr_judge_input(wr_arena *arena, const wr_judge *judge, const wr_case *test_case);

// With --legalize-hlsl among the passes, the module need only be valid by the rules before
// legalisation. If that cannot make it fully valid, `front_end` is to blame; without one (NULL)
// the verdict is inconclusive.
wr_verdict *wr_judge_pipeline(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              const char *front_end);
