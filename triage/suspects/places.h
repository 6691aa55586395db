// Finds places in the source of the linked tools, in a build with coverage.
#pragma once

#include "triage/history.h"

// The innermost function there that is the tool's own, and not a library's. NULL if none is.
wr_suspect *wr_place_of_edge(wr_arena *arena, size_t index);
// Fills in the file and the first line of each suspect that the program has a symbol for.
void wr_places_of_functions(wr_arena *arena, wr_suspect **suspects, size_t count);
