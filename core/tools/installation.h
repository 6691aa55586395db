// Finds what comes with the program, in a build folder or in an installation that may have moved.
#pragma once

#include "core/base/arena.h"

// The path of a data folder ("reports", "corpus", "records", "dictionaries"), a fuzz target or the
// AFL++ plug-in, by its name in the checkout or the build folder. NULL if it is missing.
const char *wr_installation_find(wr_arena *arena, const char *name);
// The `wringer` that belongs with this program, which may be a fuzz target. NULL if it is missing.
const char *wr_installation_program(wr_arena *arena);
