// What a user says of a finding.
#pragma once

#include "triage/history.h"
#include "triage/triage.h"

// UNMARKED also clears its link and what it was a duplicate of.
bool wr_mark_set(const char *folder, const char *id, Wringer__History__Mark mark, const char *url,
                 wr_error *error);
// It keeps its folder, and leaves the lists.
bool wr_mark_duplicate(const char *folder, const char *id, const char *original, wr_error *error);
// Undoes that. Or else it makes a finding of each of its other reduced cases, and appends their
// ids.
bool wr_mark_apart(wr_arena *arena, const wr_triage_settings *settings, const char *id,
                   wr_strings *ids, wr_error *error);
