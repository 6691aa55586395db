// The places that the evidence leaves unchecked, named for people.
#pragma once

#include "core/refinement/sampling/trial.h"

// Appends them to the verdict's `unchecked`. With given inputs, a block needs none that reaches it.
void wr_add_unchecked_places(wr_arena *arena, wr_verdict *verdict, const wr_evidence *evidence,
                             bool has_given_inputs);
// Appends one for the entry point as a whole.
wr_place *wr_add_unchecked_place(wr_arena *arena, wr_verdict *verdict, const wr_runner *original,
                                 wr_doubt doubt, const char *description);
