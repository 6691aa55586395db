// What a target outside a campaign prints of a failure, so that its log is enough to start from.
#pragma once

#include "core/case/verdict.h"

// Both print the shader, the stock commands and the key. ClusterFuzz files the failure under the
// signature's cause, or under the key where the signature is NULL.

// For a case that is about to end this process. It quotes no tool, because ClusterFuzz would take a
// worker's last words for this process's. A memory error stays filed under the sanitizer's report.
void wr_expect_death(const wr_case *test_case, const wr_verdict *verdict,
                     const wr_signature *signature);
// Prints the reason too, and fails an assertion.
_Noreturn void wr_fail_target(const wr_case *test_case, const wr_verdict *verdict,
                              const wr_signature *signature);
