// The life of a finding: when it was seen, what it is known as, and what a user has said of it.
#pragma once

#include <cjson/cJSON.h>

#include "core/case/case.h"
#include "history.pb-c.h"

typedef Wringer__History wr_history;
typedef Wringer__Assessment wr_assessment;
typedef Wringer__Release wr_release;
typedef Wringer__Suspect wr_suspect;
#define WR_MARK(name) WRINGER__HISTORY__MARK__##name

double wr_history_now(void);
// "2026-01-31T12:00:00Z", or "" for never.
const char *wr_history_date(wr_arena *arena, double time);
// That form, or a day alone.
bool wr_history_parse_date(const char *text, double *time);

// Of a finding that is seen for the first time now.
wr_history *wr_history_create(wr_arena *arena);
// From a finding's folder. Where the file is missing or damaged, from what else the folder has.
wr_history *wr_history_read(wr_arena *arena, const char *path);
bool wr_history_write(const char *path, const wr_history *history, wr_error *error);

// Notes that the bug showed at that time. If it was fixed before that, it is new again.
void wr_history_see(wr_history *history, double time);
// Adds what another history of the same finding has, but for the assessment.
void wr_history_merge(wr_arena *arena, wr_history *history, const wr_history *other);
// "new", "known", "filed", "wontfix", "invalid" or "fixed".
const char *wr_history_status(wr_arena *arena, const wr_history *history);
// Sets the members of finding.json that come from the history.
void wr_history_describe(cJSON *json, const wr_history *history);
