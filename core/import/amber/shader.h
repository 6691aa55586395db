// The shaders of Amber scripts as modules.
#pragma once

#include "core/import/amber/script.h"
#include "core/import/import.h"

// A SPIR-V case with the pipeline's entry point and passes. An error starts with the shader's line.
wr_case *wr_amber_build_shader(wr_arena *arena, const wr_amber_script *script,
                               const wr_amber_pipeline *pipeline, const wr_import_options *options,
                               wr_error *error);
