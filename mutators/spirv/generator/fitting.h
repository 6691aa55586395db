// Keeps the generator to what a compiler takes. A NULL profile takes everything.
#pragma once

#include "core/case/case.h"
#include "core/spirv/profile.h"
#include "mutators/pipeline/features.h"

// The features that would mostly make modules which the compiler does not take.
wr_features wr_features_beyond(const wr_profile *profile);
// `set` is NULL for the core's instructions.
bool wr_profile_takes_instruction(const wr_profile *profile, const char *set, uint32_t opcode);
// Source always fits.
bool wr_case_fits(const wr_profile *profile, const wr_case *test_case);
