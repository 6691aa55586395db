// Faults of a linked module that no disagreement between its valid parts can explain.
#pragma once

#include "core/base/vector.h"

// The first such fault, in words that do not change as the case shrinks; or NULL.
const char *wr_find_linker_fault(wr_arena *arena, const wr_words *parts, size_t part_count,
                                 wr_words linked);
