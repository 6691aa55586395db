// Shows the findings of a DIR to people.
#pragma once

#include <stdio.h>

#include "triage/store.h"

// A row for each finding: kind, pass, size, what confirmed it, and its report.
void wr_reporting_print_table(FILE *stream, wr_store_entries findings);
// The same as a JSON array, for the caller to delete.
cJSON *wr_reporting_json(wr_store_entries findings);
// Writes DIR/report.html, and each finding's report.md again, by running the Python in reports/.
// It takes a second or two. A failure, such as a missing Python, loses no finding.
bool wr_reporting_write(const char *folder, wr_error *error);
// Writes report.md into one finding's folder.
bool wr_reporting_write_markdown(const char *finding_folder, wr_error *error);
