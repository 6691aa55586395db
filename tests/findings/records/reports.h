// Writes records out as a findings folder, whose upstream.md lists their reports.
#pragma once

#include "triage/records/record.h"

// Each is replayed with the linked tools, and then with the programs of each prefix. `left_out`
// gets the names of those that fail with none. Bugs that upstream has fixed need no report.
bool wr_records_write_reports(wr_arena *arena, wr_records records, const char *folder,
                              wr_strings prefixes, wr_strings *left_out, wr_error *error);
