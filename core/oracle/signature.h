// Tells findings apart.
#pragma once

#include "core/case/case.h"

// The verdict's key, and what only the reduced case shows, so that two faults of one pass differ.
const char *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict);
// Whether two different signatures are of one fault, in code that both their passes use.
bool wr_signatures_are_relatives(const char *first, const char *second);
