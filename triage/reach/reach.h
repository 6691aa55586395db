// Whether users can hit a pass's bug: under a recipe, and from GLSL or HLSL.
#pragma once

#include "core/judge/worker.h"
#include "triage/history.h"

// Sets the assessment's `reach`, `recipe_case` and `source_case`, unless it has a reach already.
void wr_reach_find(wr_arena *arena, const wr_worker_settings *tested, const wr_finding *finding,
                   wr_assessment *assessment);
