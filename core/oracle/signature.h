// Tells findings apart.
#pragma once

#include "core/oracle/worker.h"

#define WR_SIGNATURE_AFTER "after "

// The verdict's key, and what only the reduced case shows, so that two faults of one pass differ.
const char *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict);
// The same, and "after PASS" if the guilty pass fails only in the run in which its input was made.
// To find that out, it runs the pass alone.
const char *wr_signature_trace(wr_arena *arena, const wr_worker_settings *tested,
                               const wr_case *reduced, const wr_verdict *verdict);
// The signatures with at most one mark that a module's failure might have once it is reduced.
wr_strings wr_signature_guesses(wr_arena *arena, const wr_verdict *verdict);
// What stands between the bars, each with single spaces and none at its ends.
wr_strings wr_signature_parts(wr_arena *arena, const char *signature);
// Whether a key, or its detail, has two frames.
bool wr_signature_names_a_place(const char *text);
