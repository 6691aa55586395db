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
  double started;        // When this run did, by wr_history_now.
  // Cases are plenty there and time is short, so only a little is spent behind a known bug,
  // unless the case is a user's own.
  bool in_campaign;
} wr_triage_settings;

// In the order in which they matter.
typedef enum {
  WR_TRIAGE_NEW,       // To DIR, or again after it was fixed.
  WR_TRIAGE_DUPLICATE, // Counted, and kept if its reduced case is another.
  WR_TRIAGE_SUPPRESSED,
  WR_TRIAGE_IN_BASELINE,
  WR_TRIAGE_FIXED, // A stored finding that these tools do not show.
  WR_TRIAGE_NOT_REPRODUCED,
  WR_TRIAGE_FAILED, // wringer's own error, or a full disk. Keep the case and try again later.
} wr_triage_outcome;

typedef struct {
  wr_triage_outcome outcome;
  const char *key;       // Of the case in a clean worker; "" if it shows no bug.
  const char *signature; // "" if the case was not reduced.
  const char *id;        // The folder's name under DIR/findings; "" unless it is stored.
  const char *reason;    // One line for people.
  bool is_news;          // Its finding is neither known nor marked, and this run added it.
  // Not 0 where something was left untested: the exit status that this calls for.
  wr_exit_status untested;
} wr_triage_result;
typedef WR_VECTOR(wr_triage_result) wr_triage_results;

typedef struct {
  const wr_case *test_case;
  const char *source; // The user's file; may be NULL.
  bool is_reduced;    // It comes from a finding's folder, and must give that finding again.
} wr_triage_input;

// A result for the case, and one for each bug behind a bug that is no news.
wr_triage_results wr_triage_all(wr_arena *arena, const wr_triage_settings *settings,
                                wr_triage_input input);
// The one of those that matters most.
wr_triage_result wr_triage_case(wr_arena *arena, const wr_triage_settings *settings,
                                const wr_case *test_case);
// "new", "duplicate", "suppressed", "in the baseline", "fixed", "not reproduced" or "failed".
const char *wr_triage_outcome_name(wr_triage_outcome outcome);
