// What Microsoft's compilers demand of a program beyond its types. glslang takes much that is not
// HLSL, and what it makes of that is no finding.
#pragma once

#include "core/hlsl/checker.h"

// Why the program cannot be called HLSL, with the line; NULL if it can. The rules err on the safe
// side, so this is no proof that it is not.
const char *wr_hlsl_doubt(wr_arena *arena, const wr_hlsl_program *program);
// mistakes.c. What shows for certain that it is not HLSL, with the line; or NULL.
const char *wr_hlsl_mistake(wr_arena *arena, const wr_hlsl_program *program);
// Whether there is no doubt, and no effects are out of order.
bool wr_hlsl_is_fully_checked(const wr_hlsl_program *program);
