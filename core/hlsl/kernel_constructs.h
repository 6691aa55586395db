// What an OpenCL C kernel uses of its language, as far as its syntax tells.
#pragma once

#include "core/base/vector.h"

// The built-in functions that it calls, or without any its statements and operators, sorted and
// spelled as in features.h: "clz()", "convert_sat(vector)", ">>()", "switch".
wr_strings wr_kernel_constructs(wr_arena *arena, wr_bytes source);
