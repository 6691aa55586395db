// An optimiser whose passes do nothing but show the bugs that a test asks for, so that tests of the
// judge do not depend on the bugs of any release.
#pragma once

#include "core/tools/tool.h"

// Bugs are separated by ';', and each is "FLAG BEHAVIOUR [OPCODE | after FLAG]". It shows only if
// the module has that opcode (by default OpIMul), or that other flag ran before it.
//
//   crashes, asserts, hangs, hogs, declines   the pass does not finish
//   breaks        its output is invalid
//   miscompiles   the operation becomes OpISub; `repairs OpISub` makes it OpIMul again
//   speculates    it adds a division by the first operand, less one
//   wavers        its output differs from run to run
//   moves         every descriptor goes to set 3
wr_tool_result wr_fake_optimize(wr_arena *arena, const char *bugs, const wr_tool_request *request);
// What its recipes stand for.
#define WR_FAKE_RECIPE "merge-blocks ccp code-sink"
