// Sets what a device wrote beside what the interpreter says.
#pragma once

#include "core/interpreter/interpreter.h"

typedef struct {
  size_t compared_bytes; // Of those that the shader wrote, the ones that say something.
  size_t difference_count;
  const char *first_difference; // "buffer 0:1, word 3: ...", or "".
} wr_device_comparison;

// The run must be ok, made `for_device`, and on the input that became `after`.
wr_device_comparison wr_device_compare(wr_arena *arena, const wr_run *run, const wr_input *after);

// What a shader sees of one of the resources that a device left.
wr_bytes wr_device_view(const wr_resource *resource);
