// What a target outside a campaign prints of a failure, so that its log is enough to start from.
#pragma once

#include "core/case/verdict.h"

// The shader, the stock commands and the key. It quotes no tool, because ClusterFuzz would take a
// worker's last words for this process's.
void wr_print_failure(const wr_case *test_case, const wr_verdict *verdict);
// Prints that and the reason, and fails an assertion that ClusterFuzz files under the key.
_Noreturn void wr_fail_target(const wr_case *test_case, const wr_verdict *verdict);
