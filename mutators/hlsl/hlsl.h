// Makes and changes HLSL programs.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "mutators/settings.h"

// A well-typed program that ends and has no undefined behaviour, with its stage, passes and inputs.
wr_case *wr_generate_hlsl_case(wr_arena *arena, wr_random *random,
                               const wr_mutation_settings *settings);

// These change the case's source in place, and leave `valid_by_construction` true only where the
// change is sure to keep it so. False, with the case unchanged, when they find nothing to change.
bool wr_mutate_hlsl_source(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                           wr_case *test_case);
// Brings in a declaration, statement or expression of the donor's.
bool wr_splice_hlsl_sources(wr_arena *arena, wr_random *random,
                            const wr_mutation_settings *settings, wr_case *test_case,
                            const wr_case *donor);
