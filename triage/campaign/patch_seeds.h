// Seeds a campaign on a patch with the tests that the patch changes, and then with those of the
// checkout's other tests that have most to do with the changed code.
#pragma once

#include "fuzzers/patch/patch.h"
#include "triage/campaign/campaign.h"

typedef struct {
  size_t changed, related; // Only the tests that hold a valid module count.
} wr_patch_seed_counts;

wr_patch_seed_counts wr_patch_seeds_add(const wr_campaign_settings *settings,
                                        const wr_patch *patch);
