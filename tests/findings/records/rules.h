// What a maintainer asks of a report, beyond that the tool fails on it.
#pragma once

#include "triage/records/record.h"

// Why the case would be refused, or NULL.
const char *wr_record_objection(wr_arena *arena, const wr_case *test_case);
// Of a described compiler, as in "23.1.3"; "" where it is missing.
const char *wr_installed_release(wr_arena *arena, const char *name);
