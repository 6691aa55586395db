// Finds the settings with which a GLSL file compiles, by trying them.
#pragma once

#include "core/import/import.h"

// It leaves the defaults where nothing helps, or where glslang is at fault, for the judge to
// report.
void wr_glsl_fit(wr_arena *arena, wr_case *source, const wr_import_options *options);
