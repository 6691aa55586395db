// Writes the reports of a DIR.
#pragma once

#include "core/base/error.h"

// Writes DIR/report.html, and each finding's report.md again, by running the Python in reports/.
// It takes a second or two. A failure, such as a missing Python, loses no finding.
bool wr_reporting_write(const char *folder, wr_error *error);
// Writes report.md into one finding's folder.
bool wr_reporting_write_markdown(const char *finding_folder, wr_error *error);
