// A campaign's engine processes.
#pragma once

#include "fuzzers/harness/board.h"
#include "triage/campaign/campaign.h"

typedef struct wr_fuzzers wr_fuzzers;

// Their failures are counted in `result`.
wr_fuzzers *wr_fuzzers_start(wr_arena *arena, const wr_campaign_settings *settings,
                             const char *workspace, const char *board_path, const wr_board *board,
                             wr_campaign_result *result, wr_error *error);
// Starts those that died again. Returns whether any is still at work.
bool wr_fuzzers_tend(wr_fuzzers *fuzzers);
// Makes `count` of them wait after their current case, and lets the others go on.
void wr_fuzzers_pause(wr_fuzzers *fuzzers, size_t count);
void wr_fuzzers_stop(wr_fuzzers *fuzzers);
