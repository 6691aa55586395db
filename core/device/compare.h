// A device as a runner, and its results beside the interpreter's.
#pragma once

#include "core/device/device.h"
#include "core/refinement/runner.h"

// Runs the module of `interpreter` on the device. A run has the final buffers and images, no more.
wr_runner *wr_device_runner(wr_arena *arena, wr_device *device, const wr_runner *interpreter);

typedef struct {
  size_t compared_bytes;  // Of those that the shader wrote, the ones that say something.
  const char *difference; // The first: "buffer 0:1, word 3: ...". NULL for none.
} wr_device_comparison;

// The run must be ok, made `for_device`, and on the input that became `after`.
wr_device_comparison wr_device_compare(wr_arena *arena, const wr_run *run, const wr_input *after);

// What a shader sees of one of the resources that a device left.
wr_bytes wr_device_view(const wr_resource *resource);
