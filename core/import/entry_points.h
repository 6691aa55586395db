// The entry points of HLSL source, told by their attributes and semantics.
#pragma once

#include "core/base/vector.h"

typedef struct {
  const char *name;
  const char *head; // Its attributes, parameters and semantics, and the members of its result.
} wr_source_entry;
typedef WR_VECTOR(wr_source_entry) wr_source_entries;

// From source without comments, each name once. It reads no macro and no condition.
wr_source_entries wr_hlsl_entry_points(wr_arena *arena, const char *code);
