#include "mutators/batch.h"

#include "core/base/text.h"

// The others stay alone, so that what a batch avoids is still tested.
enum { BATCHED_PERCENT = 50, MOST_REFUSALS = 24 };

wr_batch wr_batch_start(wr_random *random, const wr_mutation_settings *settings) {
  bool is_batch = settings->batch_size > 1 && wr_random_percent(random, BATCHED_PERCENT);
  return (wr_batch){settings, is_batch ? settings->batch_size : 1};
}

bool wr_batch_takes(wr_batch *batch, const char *source) {
  const wr_mutation_settings *settings = batch->settings;
  if (settings->often_fails && batch->refusals++ < MOST_REFUSALS &&
      settings->often_fails(settings->history, source))
    return false;
  batch->refusals = 0;
  batch->taken++;
  return true;
}

const char *wr_batch_calls(wr_arena *arena, const wr_batch *batch, const char *arguments) {
  wr_text calls = {.arena = arena};
  for (unsigned i = 0; i < batch->taken; i++)
    wr_text_format(&calls, WR_BATCH_PART "%u(%s);\n", i, arguments);
  return wr_text_string(&calls);
}
