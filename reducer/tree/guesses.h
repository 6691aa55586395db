#pragma once

#include "core/hlsl/tree.h"

// Does for GLSL and OpenCL C what the passes need of HLSL's checker: it ties names and calls to
// their declarations, and gives nodes the types that they likely have. It checks nothing, since a
// wrong guess costs only a test. A pointer counts as an array.
void wr_tree_guess_types(wr_arena *arena, wr_hlsl_tree *tree);
