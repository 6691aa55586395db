// Judges one file, or one pair, for `check`, and words the result. No file ends the program.
#pragma once

#include <stdio.h>

#include "cli/inputs.h"
#include "core/device/device.h"
#include "core/import/survey.h"
#include "triage/known.h"

typedef Wringer__FileReport wr_file_report;

typedef struct {
  const char *name; // For people. That of a pair is relative to the two folders.
  const char *path;
  const char *after_path; // NULL unless it is a pair.
  // At most one is set, where the listing has shown that there is nothing to read.
  const char *passed_over, *error;
  wr_user_file file, after_file; // Once they have been read.
} wr_check_item;
typedef WR_VECTOR(wr_check_item) wr_check_items;

typedef struct {
  wr_worker_settings settings;
  wr_import_options import, after_import; // The second is for the second file of a pair.
  wr_case_flags flags;
  wr_known known;
  uint64_t seed;
  bool has_seed, runs_twice, wants_json;
  FILE *trace;             // May be NULL.
  const wr_survey *survey; // With many files, of which only the shaders are judged; or else NULL.
  wr_device *device;       // May be NULL.
  wr_worker *worker;       // It starts with the first file, and serves all that follow.
} wr_checking;

// Ends the program on bad usage.
wr_checking wr_cli_checking(const wr_invocation *invocation);
void wr_checking_release(wr_checking *checking);

wr_file_report *wr_check_file(wr_arena *arena, wr_checking *checking, wr_check_item item);
// The reports on a file that gets no verdict.
wr_file_report *wr_check_refusal(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                                 wr_outcome outcome, const char *message);
wr_file_report *wr_check_passed_over(wr_arena *arena, const char *reason);
