// Any bytes as a case for a target, because some engines ignore custom mutators.
#pragma once

#include "core/base/random.h"
#include "fuzzers/targets/target.h"
#include "mutators/settings.h"

wr_case *wr_target_generate(wr_arena *arena, wr_random *random, const wr_fuzz_target *target,
                            const wr_mutation_settings *settings);
// Gives the case the target's recipe, if it has one.
void wr_target_conform(wr_arena *arena, const wr_fuzz_target *target, wr_case *test_case);
// A stored case is itself, and a SPIR-V binary is the shader of a target that takes one. Other
// bytes are the generator's stream of choices. Never NULL.
wr_case *wr_target_decode(wr_arena *arena, const wr_fuzz_target *target,
                          const wr_mutation_settings *settings, wr_bytes bytes);
