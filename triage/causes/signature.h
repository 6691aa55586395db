// Tells findings apart by their symptom, and by the evidence that only the reduced case gives: an
// earlier pass, an optional part that the bug needs, the rewrite, or the constructs of the source.
#pragma once

#include "core/judge/worker.h"

#define WR_SIGNATURE_AFTER "after "
#define WR_SIGNATURE_IN "in "

typedef WR_VECTOR(wr_signature *) wr_signatures;

wr_signature *wr_signature_create(wr_arena *arena, const wr_symptom *symptom, wr_strings evidence);
// With the evidence that can be read off the verdict, without running a tool.
wr_signature *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict);
// With all evidence. For that it runs the guilty pass alone, and without each optional part.
wr_signature *wr_signature_find(wr_arena *arena, const wr_worker_settings *tested,
                                const wr_case *reduced, const wr_verdict *verdict);
// The signatures with at most one piece of evidence that a module's failure might have once it is
// reduced.
wr_signatures wr_signature_guesses(wr_arena *arena, const wr_verdict *verdict);

// The optional parts among its evidence. They come first, and the rewrite follows.
wr_strings wr_signature_needs(const wr_signature *signature);
// A view of it with other evidence.
wr_signature wr_signature_with(const wr_signature *signature, wr_strings evidence);
// False for no evidence.
bool wr_signature_has_all(const wr_signature *signature, wr_strings evidence);

// What it has beyond its symptom, as one part of its text; or "".
const char *wr_signature_evidence_text(wr_arena *arena, const wr_signature *signature);
// "KIND | CULPRIT | DETAIL | EVIDENCE", for people and for suppressions to match.
const char *wr_signature_text(wr_arena *arena, const wr_signature *signature);
