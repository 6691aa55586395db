// Tells findings apart.
#pragma once

#include "core/case/case.h"

// The verdict's key, and what only the reduced case shows, so that two faults of one pass differ.
const char *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict);
// Whether they differ only in the pass, and the fault lies in code that both passes use.
bool wr_signatures_are_relatives(const char *first, const char *second);
