// What is unusual in a module. Reduction takes out or makes plain whatever a bug does not need, so
// these are what may set off the bug that a reduced case shows.
#pragma once

#include "core/case/verdict.h"
#include "core/spirv/module.h"

// In words for people: "an unreachable block", "OpCompositeInsert". Each stands once.
wr_strings wr_triggers_of(wr_arena *arena, const wr_module *module);
// Of the module that the finding's guilty pass got.
wr_strings wr_triggers_at_fault(wr_arena *arena, const wr_finding *finding);
// A trigger of the recorded case that the finding's reduced case does without, or NULL.
const char *wr_triggers_first_lack(wr_arena *arena, const wr_finding *recorded,
                                   const wr_finding *finding);
