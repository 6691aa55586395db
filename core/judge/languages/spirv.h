// What the two halves of SPIR-V's rules share: spirv.c asks the validator, and spirv_rules.c knows
// what that leaves out.
#pragma once

#include "core/judge/languages/language.h"

// NULL for a valid module. It adds a call to the trace.
wr_verdict *wr_ask_validator(wr_trace *trace, const wr_artifact *artifact, const char *file);
wr_verdict *wr_spirv_check_rules(wr_trace *trace, const wr_artifact *artifact,
                                 wr_validation validation);
// Inconclusive if the validator's complaint of an output quotes a rule that its input broke
// already, for a pass may rely on that rule. Otherwise NULL.
wr_verdict *wr_spirv_excuse_old_breach(wr_arena *arena, const wr_artifact *input,
                                       const wr_verdict *complaint);
