// For a checker that runs after the sampler: ways to add to the evidence of the sampler's last
// question on `question->memo`, which wr_refinement_check always sets. Each gives the verdict as it
// then stands: a finding, the places that are still unchecked, or ok. NULL if the sampler has no
// evidence on that entry point.
#pragma once

#include "core/refinement/checker.h"
#include "core/refinement/sampling/origins.h"

// Tries one more input on an entry point of the original. What it lacks is filled in.
wr_verdict *wr_sampling_add_input(wr_arena *arena, const wr_question *question,
                                  const char *entry_point_name, uint32_t execution_model,
                                  const wr_input *input);
// Notes that no run without undefined behaviour reaches the block of an unchecked place.
wr_verdict *wr_sampling_strike(wr_arena *arena, const wr_question *question, const wr_place *place);
// What the sampler's runs have shown of where the output's instructions come from. It may be NULL.
const wr_origins *wr_sampling_origins(const wr_question *question, const char *entry_point_name,
                                      uint32_t execution_model);
