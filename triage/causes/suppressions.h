// A readable list of findings that are known, and so not to be reported. Its parser is the only
// code that takes a signature's text apart.
#pragma once

#include "triage/causes/signature.h"

// The line that stands for all the causes on record; "known | NAME" stands for one of them.
#define WR_SUPPRESS_RECORDS "known"

// One line. In it `*` stands for any text, and it may stop after any part.
typedef struct {
  const char *line;
  const wr_signature *fields; // NULL if it stops at the culprit, and so means that culprit alone.
  const char *place;          // "FILE:LINE".
} wr_suppression;
typedef WR_VECTOR(wr_suppression) wr_suppressions;

// The fields that a line of a suppressions file gives.
wr_signature *wr_suppression_parse(wr_arena *arena, const char *line);
// Appends the file's lines. Blank ones and those that start with '#' are skipped.
bool wr_suppressions_read(wr_arena *arena, const char *path, wr_suppressions *suppressions,
                          wr_error *error);
// The first line that covers the signature or names its cause, or NULL.
const char *wr_suppressions_match(wr_suppressions suppressions, const wr_signature *signature);
// The first line that is the signature's own text, or NULL.
const char *wr_suppressions_match_exactly(wr_suppressions suppressions,
                                          const wr_signature *signature);
// The first line that covers a case that is not reduced, and so has no evidence.
const char *wr_suppressions_match_symptom(wr_suppressions suppressions, const wr_symptom *symptom);
// The first line that covers a finding which is known as the record of that name.
const char *wr_suppressions_match_record(wr_suppressions suppressions, const wr_symptom *symptom,
                                         const char *name);
// Whether a line stands for all records,
bool wr_suppressions_have_records(wr_suppressions suppressions);
// and whether one stands for any.
bool wr_suppressions_need_records(wr_suppressions suppressions);
// Why the line will not do what its writer meant, given the names of the records; or NULL.
const char *wr_suppression_warning(wr_arena *arena, const wr_suppression *suppression,
                                   wr_strings records);
// Whether a line could cover the symptom once its case is reduced.
bool wr_suppressions_may_match(wr_suppressions suppressions, const wr_symptom *symptom);
