// Tells findings apart by their symptom, and by what only the reduced case shows.
#pragma once

#include "core/judge/worker.h"

#define WR_SIGNATURE_AFTER "after "
#define WR_SIGNATURE_IN "in "

typedef WR_VECTOR(wr_signature *) wr_signatures;

wr_signature *wr_signature_create(wr_arena *arena, const wr_symptom *symptom, wr_strings marks);
// The symptom and the marks, so that two causes in one pass differ.
wr_signature *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict);
// The same, unless the guilty pass fails only in the run in which its input was made. To find that
// out, it runs the pass alone.
wr_signature *wr_signature_find(wr_arena *arena, const wr_worker_settings *tested,
                                const wr_case *reduced, const wr_verdict *verdict);
// The signatures with at most one mark that a module's failure might have once it is reduced.
wr_signatures wr_signature_guesses(wr_arena *arena, const wr_verdict *verdict);

// What it has beyond its symptom, as one part of its text; or "".
const char *wr_signature_marks_text(wr_arena *arena, const wr_signature *signature);
// "KIND | CULPRIT | DETAIL | MARKS", for people and for suppressions to match.
const char *wr_signature_text(wr_arena *arena, const wr_signature *signature);
