// The causes on record, as they show with the very tools that a target links. A folder holds a
// finding for each record that still fails; oss-fuzz/replay_records.c writes it.
#pragma once

#include "core/base/error.h"
#include "triage/causes/suppressions.h"

#define WR_KNOWN_FOLDER "wringer.known" // Beside the target.

typedef struct {
  const char *name, *cause;
  const wr_finding *finding;
} wr_known_cause;
typedef WR_VECTOR(wr_known_cause) wr_known_causes;

bool wr_known_causes_write(const char *folder, const char *name, const wr_finding *finding,
                           wr_error *error);
// Those that the suppressions stand for. Only the line `known` itself demands that there be a
// folder.
bool wr_known_causes_read(wr_arena *arena, const char *folder, wr_suppressions suppressions,
                          wr_known_causes *known, wr_error *error);

// Each returns a record's name, or NULL.
// A tool's death is known by its stack, and needs no reduction.
const char *wr_known_causes_by_stack(wr_known_causes known, const wr_verdict *verdict);
// For a reduced case: the record has its cause and, if the signature says little, code that is
// alike.
const char *wr_known_causes_by_case(wr_known_causes known, const wr_finding *finding);
// For a case that could not be reduced in time: it has all that the record's signature asks for.
const char *wr_known_causes_by_guess(wr_known_causes known, const wr_verdict *verdict);
