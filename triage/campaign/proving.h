// The prover's part of a campaign. The engines do not link the solver, so the campaign itself runs
// batches of small cases through it, and queues those that only the solver shows to fail.
#pragma once

#include "fuzzers/harness/board.h"
#include "triage/campaign/campaign.h"

typedef struct wr_proving wr_proving;

wr_proving *wr_proving_create(wr_arena *arena, const wr_campaign_settings *settings,
                              wr_board *board);
// Collects a batch that has ended, and starts the next if `may_start` and the prover has had less
// than its share of `job_seconds`, the time of all jobs so far. Returns how many are running.
size_t wr_proving_tend(wr_proving *proving, double job_seconds, bool may_start);
// For a campaign that must not depend on a clock: starts batches by the number of runs instead.
size_t wr_proving_tend_by_runs(wr_proving *proving, uint64_t runs);
void wr_proving_stop(wr_proving *proving);
