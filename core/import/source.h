// HLSL, GLSL and OpenCL C as cases.
#pragma once

#include "core/import/import.h"

// `path` tells the stage, and where the includes are. The options' stage is one of stage.h's names.
wr_case *wr_import_source(wr_arena *arena, const char *path, const char *text, wr_language language,
                          const wr_import_options *options, wr_error *error);
