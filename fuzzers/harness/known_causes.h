// The causes on record, as they show with the very tools that a target links. A folder holds a
// finding for each record that still fails; oss-fuzz/replay_records.c writes it. A crash is
// `confirmed` if it needs all of the record's case, and so is no other bug that the case happens to
// meet first.
#pragma once

#include "core/base/error.h"
#include "triage/causes/suppressions.h"

#define WR_KNOWN_FOLDER "wringer.known" // Beside the target.

typedef struct {
  const char *name;
  const wr_finding *finding;
} wr_known_cause;
typedef WR_VECTOR(wr_known_cause) wr_known_causes;

bool wr_known_causes_write(const char *folder, const char *name, const wr_finding *finding,
                           wr_error *error);
// Those that the suppressions stand for. Only the line `known` itself demands that there be a
// folder.
bool wr_known_causes_read(wr_arena *arena, const char *folder, wr_suppressions suppressions,
                          wr_known_causes *known, wr_error *error);

// How many of their outermost frames the two stacks have in common.
size_t wr_shared_outer_frames(const wr_verdict *first, const wr_verdict *second);
// A record's name, or NULL. A crash that names its line needs no reduction, nor does a refusal with
// a message, or a hang. The stack of a record that runs away ends in the function that never
// returns.
const char *wr_known_causes_at_sight(wr_known_causes known, const wr_verdict *verdict);

typedef struct {
  const char *name; // Of the closest record that has a kindred signature, or NULL.
  const char *lack; // What its case has and the finding's has not; NULL if it is the same bug.
} wr_resemblance;

// For a reduced case that is not known at sight.
wr_resemblance wr_known_causes_by_case(wr_arena *arena, wr_known_causes known,
                                       const wr_finding *finding);
