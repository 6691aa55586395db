// A record: one cause of a finding, as a shader under comments that hold the rest of its case.
#pragma once

#include "core/case/case.h"
#include "core/import/import.h"

typedef struct {
  const char *path;
  const char *cause, *kind, *culprit;
  const char *releases; // "2023.1, 2025.1 (crash), 2026.4": in brackets, another kind of failure.
  wr_case *test_case;   // NULL where the linked assembler is too old for the text.
} wr_record;
typedef WR_VECTOR(wr_record) wr_records;

// With `raw_ids` the ids keep their numbers, on which a few bugs depend.
const char *wr_record_print(wr_arena *arena, const wr_record *record, bool raw_ids);
bool wr_record_parse(wr_arena *arena, const char *text, wr_record *record, wr_error *error);
// Appends the records in a file or below a folder, which need not exist.
bool wr_records_read(wr_arena *arena, const char *path, wr_records *records, wr_error *error);

// `prefix` is that of stock binaries, or NULL for the linked tools.
wr_verdict *wr_record_replay(wr_arena *arena, const wr_record *record, const char *prefix);
// Whether the verdict has the record's kind and culprit.
bool wr_record_matches(wr_arena *arena, const wr_record *record, const wr_verdict *verdict);
// The release of the tool that the record blames: "2026.4", or "16.6.0" for glslang.
const char *wr_record_release(wr_arena *arena, const wr_record *record, const char *prefix);
