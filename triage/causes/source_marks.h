// Tells a front end's findings apart.
#pragma once

#include "triage/causes/signature.h"

// NULL unless the verdict blames the compiler of an HLSL case.
wr_signature *wr_source_signature_of(wr_arena *arena, const wr_case *reduced,
                                     const wr_verdict *verdict);
// Whether a case with the `fresh` signature shows the cause of a stored finding. False unless both
// are a front end's.
bool wr_source_signature_joins(const wr_signature *stored, const wr_signature *fresh);
