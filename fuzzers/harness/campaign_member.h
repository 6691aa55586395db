// Runs cases for a campaign. They are judged in a worker, whose counters come back, so a crash
// costs one fork and not a restart of the engine. A sample of the failing ones goes to the queue.
#pragma once

#include "fuzzers/harness/sampling.h"
#include "fuzzers/patch/guide.h"

typedef struct wr_campaign_member wr_campaign_member;

// With a repeatable sampler it counts edges, but lets only features guide the engine.
wr_campaign_member *wr_campaign_member_create(wr_arena *arena, wr_sampler sampler,
                                              const wr_worker_settings *tested, wr_error *error);
// Returns the case's yield: how much it showed that the campaign had not seen. A case `is_fresh` if
// wringer's generator or mutator has just made it, so that its module is nearly always valid.
double wr_campaign_member_run(wr_campaign_member *member, const wr_case *test_case, bool is_fresh);
// The last failing case without its guilty pass, if that left passes untested; otherwise nothing.
wr_bytes wr_campaign_member_take_sequel(wr_arena *arena, wr_campaign_member *member);
// For a campaign on a patch.
void wr_campaign_member_follow(wr_campaign_member *member, wr_guide *guide);
// The counters of the last case; NULL if it failed or was refused, and so is not worth mutating.
const wr_counter_list *wr_campaign_member_counters(const wr_campaign_member *member);
