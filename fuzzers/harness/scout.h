// Runs cases for a campaign. They are judged in a worker, whose counters come back, so a crash
// costs one fork and not a restart of the engine. A sample of the failing ones goes to the queue.
#pragma once

#include "core/oracle/worker.h"
#include "fuzzers/harness/board.h"

typedef struct wr_scout wr_scout;

// A `repeatable` scout counts edges, but lets only features guide the engine.
wr_scout *wr_scout_create(wr_arena *arena, const char *folder, wr_board *board,
                          wr_worker_settings worker, bool repeatable);
// Returns the case's yield: how much it showed that the campaign had not seen.
double wr_scout_run(wr_scout *scout, const wr_case *test_case);
// By index in wr_passes: lower for passes that fail so often that they hide their other bugs.
const uint8_t *wr_scout_pass_weights(const wr_scout *scout);
