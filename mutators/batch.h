// Counts out the independent parts of one generated program. With several, a compiler that is slow
// to start judges more in a run. But one part that fails hides the rest, so a batch leaves out
// those that are likely to.
#pragma once

#include "core/base/random.h"
#include "mutators/settings.h"

// Starts the name of each part's function, which ends with the part's number.
#define WR_BATCH_PART "part_"

typedef struct {
  const wr_mutation_settings *settings;
  unsigned size;     // 1 for a program that is no batch, and may have anything.
  unsigned taken;    // How many parts it has so far.
  unsigned refusals; // Since the last part that it took.
} wr_batch;

wr_batch wr_batch_start(wr_random *random, const wr_mutation_settings *settings);
// Whether the source is the next part. In the end it takes some, so a batch is always filled.
bool wr_batch_takes(wr_batch *batch, const char *source);
// The statements that call all the parts.
const char *wr_batch_calls(wr_arena *arena, const wr_batch *batch, const char *arguments);
