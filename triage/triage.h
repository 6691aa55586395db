// Takes a failing case to a folder under DIR/findings: judge, reduce, name, confirm, store.
// Any number of processes may do so on one DIR at once.
#pragma once

#include "triage/known.h"

typedef struct {
  const char *folder;        // DIR.
  wr_worker_settings worker; // The toolchain under test.
  wr_known known;
  double reduce_seconds; // The budget for one case; 0 for none.
  unsigned jobs;         // For the reducer; 0 is 1.
  const char *device;    // Part of the name of the Vulkan device that confirms; NULL for any.
} wr_triage_settings;

typedef enum {
  WR_TRIAGE_NEW,
  WR_TRIAGE_DUPLICATE, // Counted; it takes the stored finding's place if it is better.
  WR_TRIAGE_SUPPRESSED,
  WR_TRIAGE_IN_BASELINE,
  WR_TRIAGE_NOT_REPRODUCED,
  WR_TRIAGE_FAILED, // wringer's own error, or a full disk. Keep the case and try again later.
} wr_triage_outcome;

typedef struct {
  wr_triage_outcome outcome;
  const char *key;       // Of the case in a clean worker; "" if it shows no bug.
  const char *signature; // "" if the case was not reduced.
  const char *id;        // The folder's name under DIR/findings; "" unless new or duplicate.
  const char *reason;    // One line for people.
} wr_triage_result;

wr_triage_result wr_triage_case(wr_arena *arena, const wr_triage_settings *settings,
                                const wr_case *test_case);
// "new", "duplicate", "suppressed", "in the baseline", "not reproduced" or "failed".
const char *wr_triage_outcome_name(wr_triage_outcome outcome);
