// Runs cases for a target outside a campaign, as on OSS-Fuzz: a finding ends the process, unless it
// is suppressed or recorded.
#pragma once

#include "core/base/error.h"
#include "core/case/case.h"

typedef struct wr_standalone wr_standalone;

// Either path may be NULL. With neither, cases are judged in this process alone.
wr_standalone *wr_standalone_create(wr_arena *arena, const char *suppressions_path,
                                    const char *record_folder, wr_error *error);
// Returns false if it passed over a finding.
bool wr_standalone_run(wr_standalone *standalone, const wr_case *test_case);
