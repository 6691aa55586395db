// Prints the reports on many files as they come, and counts them for the summary and the exit
// status.
#pragma once

#include "cli/junit.h"

typedef struct {
  wr_arena *arena;
  size_t total;
  bool wants_json, shows_progress;
  wr_junit *junit; // May be NULL.
  size_t judged, counts[WR_OUTCOME(INTERNAL_ERROR) + 1];
  wr_check_items passed_over;
} wr_tally;

void wr_tally_begin(wr_tally *tally);
// The two functions of a wr_check_listener.
bool wr_tally_report(void *context, wr_check_item item, const wr_file_report *report);
void wr_tally_progress(void *context, size_t finished);
// `error` says why the run as a whole failed, or is NULL.
void wr_tally_end(wr_tally *tally, const char *error);
// The first outcome that any file has, from wringer's own error down to ok.
wr_outcome wr_tally_outcome(const wr_tally *tally);
// By the order in which outcomes decide a whole run.
bool wr_outcome_is_worse(wr_outcome outcome, wr_outcome other);
