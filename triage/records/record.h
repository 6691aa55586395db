// A record: one cause of a finding, as a shader under comments that hold the rest of its case.
// Where the cause has further signatures, NAME.2.spvasm and so on beside it hold a case for each.
#pragma once

#include "core/case/case.h"
#include "core/import/import.h"

typedef struct {
  const char *path, *name; // The name is the file's, up to the first dot.
  bool is_further;         // Such a file does not repeat the cause, and has no reach.
  const char *cause, *kind, *culprit;
  const char *at_fault; // The pass or tool that has the fault, if it is not the one that fails.
  const char *releases; // "2023.1, 2025.1 (crash), 2026.4": in brackets, another kind of failure.
  // The recipes under which it shows, or "none"; and "glsl" or "hlsl" if source can show it, or
  // NULL.
  const char *reach, *source;
  const char *found_by; // "reading", if its shader was written to fit the source; else NULL.
  const char *upstream; // The address of the issue that reports it, or NULL.
  wr_case *test_case;
  const char *shaders; // Unless it is NULL, the text of what `test_case` still lacks.
} wr_record;
typedef WR_VECTOR(wr_record) wr_records;

// With `raw_ids` the ids keep their numbers, on which a few bugs depend.
const char *wr_record_print(wr_arena *arena, const wr_record *record, bool raw_ids);
// The lines with which that starts, which are about the bug and not its case.
const char *wr_record_print_labels(wr_arena *arena, const wr_record *record);
bool wr_record_parse(wr_arena *arena, const char *text, wr_record *record, wr_error *error);
// Appends the records in a file or below a folder, which need not exist.
bool wr_records_read(wr_arena *arena, const char *path, wr_records *records, wr_error *error);
// The same, with their further cases as records of the same name and cause.
bool wr_records_read_all_cases(wr_arena *arena, const char *path, wr_records *records,
                               wr_error *error);

// The whole case. NULL where the linked assembler is too old for the text.
wr_case *wr_record_case(wr_arena *arena, const wr_record *record);
// `prefix` is that of stock binaries, or NULL for the linked tools.
wr_verdict *wr_record_replay(wr_arena *arena, const wr_record *record, const char *prefix);
// Whether the verdict has the record's kind and culprit.
bool wr_record_matches(wr_arena *arena, const wr_record *record, const wr_verdict *verdict);
// From a toolchain's version, the release of the tool that the record blames: "2026.4", or "16.6.0"
// for glslang.
const char *wr_record_release(wr_arena *arena, const wr_record *record, const char *version);
// The kind of failure that the record gives for a release, or NULL.
const char *wr_record_kind_in(wr_arena *arena, const wr_record *record, const char *release);
// Whether the verdict on the record's case, from tools of that version, is the recorded bug. A case
// that fails where it is known not to, or in another way, has met another one.
bool wr_record_accounts_for(wr_arena *arena, const wr_record *record, const char *version,
                            const wr_verdict *verdict);
