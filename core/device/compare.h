// A device as a runner, and its results beside the interpreter's.
#pragma once

#include "core/device/device.h"
#include "core/refinement/comparison.h"
#include "core/refinement/runner.h"

// Runs the module of `interpreter` on the device. A run has the final buffers, images and outputs.
wr_runner *wr_device_runner(wr_arena *arena, wr_device *device, const wr_runner *interpreter);

// The run must be ok, made `for_device`, and on the input that the device had.
wr_run_comparison wr_device_compare(wr_arena *arena, const wr_run *run,
                                    const wr_device_result *result);
wr_run_comparison wr_device_compare_runs(wr_arena *arena, const wr_run *run,
                                         const wr_run *on_device);
// "buffer 0:1, word 3: the interpreter has ...".
const char *wr_device_difference_text(wr_arena *arena, const wr_witness *difference);

// What a shader sees of one of the resources that a device left.
wr_bytes wr_device_view(const wr_resource *resource);
