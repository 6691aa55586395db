// What a fuzzing engine's entry points call. environment.h lists its settings.
#pragma once

#include "core/base/vector.h"

typedef struct wr_harness wr_harness;

// The target is what follows "wringer-fuzz-" in the program's name. Bad settings end the process.
// The engine takes a case for a hang after `seconds`; 0 stands for ClusterFuzz's limit.
wr_harness *wr_harness_create(const char *program, double seconds);
// Judges the bytes as a case, and leaves its coverage in the counters (counters.h). Outside a
// campaign, a finding that is not suppressed aborts.
void wr_harness_run(wr_harness *harness, wr_bytes bytes);
// In a campaign, a file of the corpus that this process has yet to run, or else what a failing case
// has left untested. Outside one, a case that needs another run. Empty when there is none. The next
// two return these first, so only an engine that does not call them needs it.
wr_bytes wr_harness_next_import(wr_arena *arena, wr_harness *harness, size_t size_limit);
// Both return an encoded case of at most `size_limit` bytes, or nothing if none fits.
wr_bytes wr_harness_mutate(wr_arena *arena, wr_harness *harness, wr_bytes bytes, size_t size_limit,
                           uint64_t seed);
wr_bytes wr_harness_cross(wr_arena *arena, wr_harness *harness, wr_bytes receiver, wr_bytes donor,
                          size_t size_limit, uint64_t seed);
// Likewise, a smaller case that ends the target as these bytes do. Not for a campaign.
wr_bytes wr_harness_minimize(wr_arena *arena, wr_harness *harness, wr_bytes bytes,
                             size_t size_limit);
