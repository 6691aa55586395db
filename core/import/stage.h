// Shader stages, by glslang's names.
#pragma once

#include "core/case/case.h"

// The name for any of a stage's usual names: "frag" for "pixel" or "ps". NULL for an unknown one.
const char *wr_stage_find(const char *name);
// The name for a SPIR-V execution model, or "".
const char *wr_stage_of_model(uint32_t execution_model);
// From a name such as x.frag, x.frag.hlsl or x.ps.hlsl; NULL when it does not tell.
const char *wr_stage_of_path(wr_arena *arena, const char *path);
// From what only one stage may use, in source without comments; NULL when that does not tell.
const char *wr_stage_of_source(wr_arena *arena, const char *code, wr_language language);
// Whether the stage exists only from SPIR-V 1.4 on.
bool wr_stage_needs_spirv_1_4(const char *stage);
const char *wr_stage_list(wr_arena *arena);
