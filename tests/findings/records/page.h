// The tables of docs/findings.md.
#pragma once

#include "triage/records/record.h"

#define WR_FINDINGS_PAGE "docs/findings.md"

// The page as it should be in the checkout at `root`: its own text up to the marker, and then
// tables made from the records.
const char *wr_findings_page(wr_arena *arena, const char *root, wr_error *error);
