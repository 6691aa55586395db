// Judges a compiler's front end on HLSL or GLSL, and then the passes on the module that it made.
#pragma once

#include "core/oracle/judge.h"

// For an OPTIMIZE case in HLSL or GLSL. A refusal is BAD_INPUT with the compiler's message, or a
// finding when the case is valid by construction.
wr_verdict *wr_judge_source(wr_arena *arena, const wr_judge *judge, const wr_case *source);
