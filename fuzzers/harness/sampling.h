// Chooses which of a campaign's failing cases are worth reducing, and queues them.
#pragma once

#include "fuzzers/harness/board.h"

typedef struct {
  const char *folder;
  wr_board *board;
  bool repeatable;      // Then the choice must not depend on how far triage has got.
  const char *baseline; // A toolchain's prefix, or NULL.
} wr_sampler;

// Returns whether the verdict's key is new.
bool wr_sample_finding(const wr_sampler *sampler, const wr_case *test_case,
                       const wr_verdict *verdict);
// For a bug that a baseline may have too. Few are queued, and they wait for the others.
void wr_sample_doubtful_finding(const wr_sampler *sampler, const wr_case *test_case,
                                const wr_verdict *verdict);
// For a case on which wringer itself failed.
void wr_sample_own_error(const wr_sampler *sampler, const wr_case *test_case, const char *reason);
