// What a contract allows, as changes to the inputs and results of two runners.
#pragma once

#include "core/interpreter/clspv.h"
#include "core/refinement/runner.h"
#include "core/tools/passes/contract.h"

typedef struct {
  wr_contract contract;
  const wr_runner *before, *after;
  // Set for two compilations by clspv, each of which takes its arguments in its own way.
  const wr_clspv_kernel *kernel_before, *kernel_after;
} wr_pair;

wr_pair wr_pair_create(wr_arena *arena, wr_contract contract, const wr_runner *before,
                       const wr_runner *after);

// The input on which the original must do what the output does on `input`: `input` itself unless
// the contract sets or fixes specialisation constants. NULL when a new default cannot be read.
const wr_input *wr_pair_original_input(wr_arena *arena, const wr_pair *pair, const wr_input *input);
// Runs the original, on what that gave.
wr_run *wr_pair_run_original(wr_arena *arena, const wr_pair *pair, const wr_input *input,
                             wr_run_options options);
// The run without each invocation's first barrier, and the atomic stores before it.
const wr_run *wr_run_after_zeroing(wr_arena *arena, const wr_run *run);
// Runs the output with each resource where the contract puts it, and names the run's memories as
// the original does. Where two resources land on one binding, the run is unsupported.
wr_run *wr_pair_run_output(wr_arena *arena, const wr_pair *pair, const wr_input *input,
                           wr_run_options options);

// Why a difference between the two runs of this input would prove nothing, or NULL.
const char *wr_pair_excuse(const wr_pair *pair, const wr_input *input, const wr_run *before);
// Whether the run of the output makes an access that --graphics-robust-access had to prevent.
bool wr_pair_leaves_access_unbounded(const wr_pair *pair, const wr_input *input,
                                     const wr_run *after);
