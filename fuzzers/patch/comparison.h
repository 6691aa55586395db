// Runs the optimiser with and without a patch. Where both do the same, the case can show no new
// bug, and nothing has to be validated or interpreted.
#pragma once

#include "core/judge/worker.h"
#include "fuzzers/harness/counters.h"

typedef struct wr_comparer wr_comparer;

typedef struct {
  bool differs; // Or it cannot be told.
  // Alike for two cases if the outputs differ in the counts of the same opcodes and decorations.
  uint64_t kind;
  bool wavers; // The baseline differs from itself in a second run, so the patch may not be why.
  bool died, ran_away;
  const wr_counter_list *counters; // Of the patched optimiser, until the next comparison.
} wr_comparison;

// The baseline is called in process if wringer was built with its libraries, and otherwise through
// its programs. The result lasts as long as the process.
wr_comparer *wr_comparer_create(wr_arena *arena, const wr_worker_settings *tested,
                                const char *baseline, wr_error *error);
// For a case that hands a module to spirv-opt. The module is not validated.
wr_comparison wr_comparer_run(wr_comparer *comparer, const wr_case *test_case);
