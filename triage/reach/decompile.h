// Has SPIRV-Cross propose a GLSL shader for a module. Only the judge can say what that shows.
#pragma once

#include "core/case/case.h"

// The case with GLSL in its module's place. NULL if spirv-cross declines, or is not installed.
wr_case *wr_decompile(wr_arena *arena, const wr_case *test_case);
