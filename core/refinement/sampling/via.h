// Whether HLSL that was made of a module does all that the module does, on its first input.
#pragma once

#include "core/case/verdict.h"

wr_verdict *wr_check_translation(wr_arena *arena, const wr_artifact *module,
                                 const wr_artifact *source);
