// Tells whether a finding has the cause of one of the records that ship with wringer. Frames and
// messages differ from build to build, so a record is replayed with the very tools under test.
#pragma once

#include "core/judge/worker.h"
#include "triage/records/record.h"

typedef struct wr_catalog wr_catalog;

typedef struct {
  const wr_record *record; // NULL for a new bug.
  // The signature does not tell the cause: several records have it, or one that is not this bug.
  bool is_ambiguous;
} wr_catalog_match;

// Processes that are forked afterwards share what each learns. It lasts as long as the process.
wr_catalog *wr_catalog_open(wr_arena *arena, const char *folder, wr_error *error);
// A NULL catalog has no records.
wr_strings wr_catalog_names(wr_arena *arena, const wr_catalog *catalog);
wr_catalog_match wr_catalog_find(wr_catalog *catalog, const wr_worker_settings *tested,
                                 const wr_finding *finding);
