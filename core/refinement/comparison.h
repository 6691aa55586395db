// Whether one run has every defined result of another.
#pragma once

#include "core/interpreter/interpreter.h"

typedef struct {
  size_t results;  // Scalars and effects that the first run produced,
  size_t compared; // and those of them that both runs define and agree on.
  size_t compared_bytes;
  bool has_undefined;     // The second run leaves something undefined that the first defines.
  wr_witness *difference; // The first one, without its input; NULL for none.
  wr_writer writer;       // Of that place in the first run, if the run tracked writers.
  bool only_effects_differ;
  bool orders_less; // A barrier or an atomic of the second run is weaker, or releases fewer stores.
} wr_run_comparison;

// Both runs must be ok. With `ignores_operands`, effects are compared only by their kind and order.
wr_run_comparison wr_runs_compare(wr_arena *arena, const wr_run *before, const wr_run *after,
                                  bool ignores_operands);
// The run's memory for the same resource, or NULL.
const wr_memory *wr_run_counterpart(const wr_run *run, const wr_memory *memory);
// As wr_outputs_find, and quick where it is at that index, as it nearly always is.
const wr_output *wr_outputs_find_near(const wr_outputs *outputs, const wr_output *key,
                                      size_t index);
// A witness without an input.
wr_witness *wr_witness_describe(wr_arena *arena, const char *place, const char *expected,
                                const char *actual);
