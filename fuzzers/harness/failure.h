// How a target that runs on its own ends on a finding.
#pragma once

#include "core/case/case.h"

// Prints the shader and the stock commands, and aborts with the key as an assertion's message,
// by which ClusterFuzz tells crashes apart.
_Noreturn void wr_fail_target(const wr_case *test_case, const wr_verdict *verdict);
