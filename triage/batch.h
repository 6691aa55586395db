// Triage of many files at once: reproduce each, group them by key, and reduce them.
#pragma once

#include <stdio.h>

#include "triage/crash_files.h"
#include "triage/triage.h"

typedef struct {
  wr_triage_settings triage;
  // Prefixes. A file that passes with the toolchain under test is tried with each, and every
  // finding is replayed with each.
  wr_strings releases;
  wr_import_options import;
  void (*adjust)(const void *context, wr_case *test_case); // Applies the user's flags; may be NULL.
  const void *context;
  bool reduce_all; // Otherwise not each file that has the stack of a new crash is.
  FILE *progress;  // May be NULL.
} wr_batch_settings;

typedef struct {
  const char *path;
  wr_triage_result result;
} wr_batch_item;
typedef WR_VECTOR(wr_batch_item) wr_batch_items;

// Replays the findings that DIR holds, and merges the campaigns. An item for each bug that a file
// shows, for each file that shows none, and for each finding of the campaigns. It updates
// DIR/stats.json, but writes no report.html.
bool wr_batch_run(wr_arena *arena, const wr_batch_settings *settings, wr_crash_files inputs,
                  wr_batch_items *items, wr_error *error);
