// What a pass list is allowed to change, as changes to the inputs and results of the two modules.
#pragma once

#include "core/interpreter/clspv.h"

typedef struct {
  wr_strings passes;
  unsigned terms; // wr_pass_terms
  wr_program *before, *after;
  // Set for two compilations by clspv, each of which takes its arguments in its own way.
  const wr_clspv_kernel *kernel_before, *kernel_after;
} wr_terms;

// Sets `after`.
void wr_terms_load_output(wr_arena *arena, wr_terms *terms, const wr_module *module,
                          const char *entry_point);
// Runs the original, on what wr_terms_original_input gave.
wr_run *wr_terms_run_original(wr_arena *arena, const wr_terms *terms, const wr_input *input,
                              const wr_run_options *options);

// The input on which the original must do what the output does on `input`: `input` itself unless
// the passes set or fix specialisation constants. NULL when a new default cannot be read.
const wr_input *wr_terms_original_input(wr_arena *arena, const wr_terms *terms,
                                        const wr_input *input);

// Runs the output with each resource where the passes have put it, and names the run's memories as
// the original does. Where two resources land on one binding, the run is unsupported.
wr_run *wr_terms_run(wr_arena *arena, const wr_terms *terms, const wr_input *input,
                     const wr_run_options *options);

// Why a difference between the two runs of this input would prove nothing, or NULL.
const char *wr_terms_excuse(const wr_terms *terms, const wr_input *input, const wr_run *before);

// Whether the run of the output makes an access that --graphics-robust-access had to prevent.
bool wr_terms_leave_access_unbounded(const wr_terms *terms, const wr_input *input,
                                     const wr_run *after);
