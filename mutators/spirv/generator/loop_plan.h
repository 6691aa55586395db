// How a loop counts. A plan is drawn at random and run here, so that any that ends soon will do,
// whatever its comparison makes of the counter's type.
#pragma once

#include "mutators/spirv/generator/context.h"

typedef enum {
  WR_TEST_IN_OWN_BLOCK, // After the header, as front ends have it.
  WR_TEST_IN_HEADER,
  WR_TEST_IN_BODY, // After other statements, as a break.
  WR_TEST_IN_LATCH,
  WR_TEST_IN_ONLY_BLOCK,
} wr_gen_test_position;

typedef struct {
  uint32_t type, comparison, control;
  int64_t start, step, bound;
  wr_gen_test_position position;
  bool bound_first, exits_on_true, subtracts, tests_next;
  bool steps_early;   // The header computes the next value.
  bool skips_odd;     // The test is in a selection, and made only when the counter is even.
  bool in_variable;   // Not in a phi.
  bool dynamic_bound; // At run time it is 0 to `bound`, which is one less than a power of two.
  // What the body sees.
  uint32_t trips;
  int64_t lowest, highest;
} wr_gen_loop_plan;

// `over_array`: counts in small steps over at most 4 indices.
wr_gen_loop_plan wr_gen_plan_loop(wr_gen *gen, bool over_array);
// A plan over an array that differs from this one in one respect at most.
wr_gen_loop_plan wr_gen_vary_loop_plan(wr_gen *gen, wr_gen_loop_plan plan);
