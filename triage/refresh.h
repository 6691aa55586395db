// Brings stored findings up to date: replays them with the tools under test, applies this run's
// suppressions and baseline, and rebuilds the files that are damaged.
#pragma once

#include "triage/triage.h"

// Does so for a finding of the DIR `source`, and leaves it in the settings' DIR, which may be the
// same. It counts as fixed only if it passes with the binaries of `releases` too. After its own
// result come those of its cases that now fail in another way.
wr_triage_results wr_refresh_finding(wr_arena *arena, const wr_triage_settings *settings,
                                     wr_strings releases, const char *source, const char *id);
// Only rebuilds what is damaged, for each finding that can be read. With `applies_known` it also
// applies the suppressions and the baseline.
bool wr_refresh_repair(const wr_triage_settings *settings, bool applies_known, wr_error *error);
