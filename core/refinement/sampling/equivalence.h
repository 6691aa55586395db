// Whether one module does all that another is defined to do.
#pragma once

#include "core/case/verdict.h"

typedef struct wr_equivalence wr_equivalence;

// Takes a valid SPIR-V case, which must outlive the result. Its inputs are used, and completed
// where they lack a resource; without any, some are chosen from its `input_seed`. The original is
// run once, when it is first needed. Never NULL: trouble shows as an inconclusive check.
wr_equivalence *wr_equivalence_prepare(wr_arena *arena, const wr_case *before);

// Gives up on the original after this many steps, and on the output in proportion. 0 is the
// default.
void wr_equivalence_limit_steps(wr_equivalence *equivalence, uint64_t step_limit);

// Before the first check: the inputs also take up the constants of this valid module.
void wr_equivalence_aim_at(wr_equivalence *equivalence, wr_words after);

// Judges the valid module that `passes` made of the original, holding them to their terms. The
// verdict is OK, INCONCLUSIVE, or a MISCOMPILE or INTRODUCED_UB finding with a witness and no
// culprit.
wr_verdict *wr_equivalence_check(wr_arena *arena, wr_equivalence *equivalence, wr_words after,
                                 wr_strings passes);
