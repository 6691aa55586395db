// What the words in and around a patch say about the modules that would exercise it. Coverage
// cannot tell that: a line may run on every module and matter only for a few.
#pragma once

#include "fuzzers/patch/patch.h"
#include "mutators/pipeline/features.h"

typedef struct {
  wr_features features;  // For the generator.
  wr_strings operations; // As assembly spells them, with the space that follows.
} wr_hints;

wr_hints wr_hints_of_patch(wr_arena *arena, const wr_patch *patch);
