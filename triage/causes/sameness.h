// Whether two builds of the tools show the same bug on a case.
#pragma once

#include "core/case/verdict.h"

// Whether `replayed`, from another build of the tools, is the bug that `verdict` describes. Keys
// cannot tell: frames and messages differ from build to build.
bool wr_replay_is_same_bug(const wr_verdict *verdict, const wr_verdict *replayed);

// Whether both have the same wrong value in the same place, or one has no such witness.
bool wr_replay_has_same_witness(const wr_verdict *verdict, const wr_verdict *replayed);
// The case on the input that showed the verdict's bug, if it has one. It is a view of both.
wr_case wr_replay_case(const wr_case *test_case, const wr_verdict *verdict);
// Whether the guilty step gave this module, whatever its header says.
bool wr_replay_has_output(const wr_verdict *verdict, wr_words module);
