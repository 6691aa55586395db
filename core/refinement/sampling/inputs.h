// Choosing data for a shader, so that its runs stay in bounds and go down different paths.
#pragma once

#include "core/interpreter/interpreter.h"

// The sampler chooses its first inputs under this limit at any effort, so that they are the same.
enum { WR_SHORT_RUN_STEPS = 300000 };

typedef struct {
  wr_input *input;
  wr_run *run;
} wr_sample;
typedef WR_VECTOR(wr_sample) wr_samples;

typedef struct {
  const wr_module *module;
  wr_program *program; // Loaded from `module`.
  uint64_t seed;
  wr_run_options options;
} wr_input_request;

// Inputs with their runs, never none. Those whose run is ok come first, the plainest first of all.
// A few of the others follow, to tell what went wrong.
wr_samples wr_inputs_choose(wr_arena *arena, const wr_input_request *request);

// The input with data for every resource that it lacks, if possible such that the run is ok.
// Specialisation constants that it lacks keep their defaults.
wr_sample wr_input_complete(wr_arena *arena, const wr_input_request *request,
                            const wr_input *partial);
// The case's own inputs, completed, or else chosen ones.
wr_samples wr_inputs_of_case(wr_arena *arena, const wr_input_request *request,
                             const wr_case *test_case);

// A copy whose resources can be moved about, but share their data with the original's.
wr_input *wr_input_view(wr_arena *arena, const wr_input *input, bool keeps_specializations);
