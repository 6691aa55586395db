// Judges the tools other than the optimiser, on input that need not be valid.
#pragma once

#include "core/oracle/judge.h"

// For every task but OPTIMIZE. A tool that declines its input with a message is OK.
wr_verdict *wr_judge_task(wr_arena *arena, const wr_judge *judge, const wr_case *test_case);
