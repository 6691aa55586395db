// What tells GLSL and OpenCL C from HLSL. One parser reads all three, and their numeric types are
// held as HLSL's.
#pragma once

#include "core/hlsl/types.h"

bool wr_dialect_is_qualifier(wr_dialect dialect, const char *word);
// A qualifier that has arguments: `layout(binding = 0)`.
bool wr_dialect_is_attribute(wr_dialect dialect, const char *word);
// As wr_hlsl_type_from_name and wr_hlsl_type_name. Of GLSL and OpenCL C they know the numeric types
// and void, and a matrix has a row for each of its columns.
bool wr_dialect_type_from_name(wr_dialect dialect, const char *name, wr_hlsl_type *type);
const char *wr_dialect_type_name(wr_arena *arena, wr_dialect dialect, const wr_hlsl_type *type);
