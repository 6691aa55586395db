// An engine process's part in a campaign on a patch: it makes the cases, spares the judge those
// that the patch does not change, and keeps the baseline's bugs out of the queue.
#pragma once

#include "core/base/random.h"
#include "core/judge/worker.h"
#include "fuzzers/harness/sampling.h"
#include "fuzzers/patch/patch.h"
#include "mutators/settings.h"

typedef struct wr_guide wr_guide;

// It lasts as long as the process.
wr_guide *wr_guide_create(wr_arena *arena, const wr_patch *patch, const wr_worker_settings *tested,
                          wr_sampler sampler, wr_error *error);
wr_case *wr_guide_make(wr_arena *arena, wr_guide *guide, wr_random *random,
                       const wr_mutation_settings *settings);
// Whether the case has to be judged. If not, it has been counted as a run.
// `is_own` tells that it is the last that wr_guide_make gave.
bool wr_guide_admits(wr_guide *guide, const wr_case *test_case, bool is_own);
// Takes the verdict on the case that was just admitted. False for a bug that the baseline has too,
// or may have: the guide itself queues a few of those.
bool wr_guide_review(wr_guide *guide, const wr_case *test_case, const wr_verdict *verdict,
                     const wr_counter_list *counters);
