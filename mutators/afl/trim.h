// A few cheap ways to shrink a queue entry without breaking its structure.
#pragma once

#include "core/case/case.h"

enum { WR_TRIM_STEPS = 8 };

// A smaller case, or NULL if this step has nothing to take. A valid module stays valid.
wr_case *wr_trim_case(wr_arena *arena, const wr_case *original, int step);
