// The reference evaluator's results in the interpreter's form, to be compared and printed alike.
#pragma once

#include "core/hlsl/evaluator.h"
#include "core/interpreter/interpreter.h"

// Adds a memory of that size, which starts with the resource's data.
wr_memory *wr_run_add_memory(wr_arena *arena, wr_run *run, const wr_resource *resource,
                             size_t size);
// `input`, which may be NULL, is the one that the source ran on. The run has no effects.
wr_run *wr_reference_run(wr_arena *arena, const wr_hlsl_run *evaluated, const wr_input *input);
// The buffers and images that the source touched, with the fields that it gives them.
wr_interface wr_reference_interface(wr_arena *arena, const wr_hlsl_run *evaluated);
