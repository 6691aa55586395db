// The order of the passes in -O, -Os and --legalize-hlsl. It only steers the choice of passes, so
// it need not be that of every release.
#pragma once

#include "core/base/random.h"
#include "core/base/vector.h"

// With repeats, and empty for a flag that is no recipe.
wr_strings wr_recipe_passes(wr_arena *arena, const char *recipe);
// What a recipe runs before the pass, at one of all the places where a recipe has it. Empty for a
// pass that none has.
wr_strings wr_recipe_passes_before(wr_arena *arena, wr_random *random, const char *flag);
