// Makes cases, from nothing and from other cases, for every task and language. No function fails or
// returns NULL, and none changes the cases that it is given.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "mutators/settings.h"

// The language matters for OPTIMIZE only: the other tasks each have their own.
wr_case *wr_generate_case(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                          wr_task task, wr_language language);
// A case of the same task and language with another shader, other passes or other inputs. A valid
// shader for OPTIMIZE nearly always stays valid.
wr_case *wr_mutate_case(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                        const wr_case *original);
// A mutant of `receiver` with parts of `donor`.
wr_case *wr_cross_cases(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                        const wr_case *receiver, const wr_case *donor);
