// Fuzzes with several engine processes, and reduces what they find while they go on.
#pragma once

#include <signal.h>
#include <stdio.h>

#include "triage/triage.h"

typedef struct {
  wr_triage_settings triage; // With the campaign's folder and the toolchain under test.
  const struct wr_engine *engine;
  const char *target;   // A name from fuzzers/targets, or WR_ALL_TARGETS.
  const char *compiler; // The name of another compiler to test, or "".
  wr_strings aimed_passes, tool_options;
  bool run_twice;
  // For a campaign on a patch, which needs a baseline: absolute paths, and the hash of the diff.
  const char *patch, *checkout;
  uint64_t patch_hash;
  double seconds; // It ends at either limit; 0 is none.
  uint64_t runs;
  uint64_t seed;
  unsigned jobs;
  FILE *progress;
  // At 1 the fuzzing ends, and at 2 the reducing of what it found.
  const volatile sig_atomic_t *interruptions;
} wr_campaign_settings;

typedef struct {
  uint64_t runs;
  double triage_seconds; // Of processor time.
  size_t known;          // Reduced cases that were suppressed or in the baseline.
  size_t waiting;        // Cases left in the queue for the next campaign on the folder.
  size_t own_errors;     // Failures of wringer itself,
  wr_error own_error;    // and the first of them.
} wr_campaign_result;

// Adds a case to the folder's corpus.
bool wr_campaign_add_seed(const char *folder, const wr_case *seed, wr_error *error);
// Goes on from whatever the folder holds. It fails only when it cannot start.
bool wr_campaign_run(const wr_campaign_settings *settings, wr_campaign_result *result,
                     wr_error *error);
