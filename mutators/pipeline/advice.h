// What makes each pass fire, and how much of a campaign's time it deserves.
#pragma once

#include "core/tools/passes/passes.h"
#include "mutators/pipeline/features.h"

typedef struct {
  const char *flag;
  uint32_t weight;
  wr_features needs;       // Without these it has nothing to do.
  wr_features likes;       // Each of these gives it more to do.
  const char *preparation; // Passes that often run first, separated by spaces; or NULL.
  const char *follower;    // A pass that relies on what this one must preserve; or NULL.
  bool may_be_slow;
} wr_pass_advice;

// A pass that has no row gets a modest weight and no features.
wr_pass_advice wr_pass_advice_for(const wr_pass *pass);
