// Whether a bug is excused: a suppressions file lists it, or a baseline toolchain has it. An excuse
// is for one bug, never for the case that shows it.
#pragma once

#include "triage/causes/suppressions.h"
#include "triage/past/past.h"
#include "triage/records/catalog.h"

// So many cases are judged behind the known bugs of one file, at most.
enum { WR_MOST_CASES_PAST = 48 };

// A zeroed wr_known knows nothing.
typedef struct {
  wr_suppressions suppressions;
  const char *baseline; // A toolchain's prefix, or NULL.
  wr_catalog *catalog;  // It excuses nothing unless a suppression says `known`.
} wr_known;

typedef struct {
  const char *reason; // NULL where there is no excuse.
  bool is_baseline;
  bool may_hide_more; // In the guilty step. Otherwise it covers all that could be wrong there.
  // Without a reason: the baseline fails alike, but only the reduced case can show if by this bug.
  bool baseline_is_unsure;
} wr_excuse;

// For a case that is not reduced.
wr_excuse wr_known_excuse_case(wr_arena *arena, const wr_known *known,
                               const wr_worker_settings *tested, const wr_case *test_case,
                               const wr_verdict *verdict);
wr_excuse wr_known_excuse_finding(wr_arena *arena, const wr_known *known,
                                  const wr_worker_settings *tested, const wr_finding *finding);
// Whether the baseline's binaries fail on a reduced case as the verdict says that `tested` did.
bool wr_known_in_baseline(const wr_known *known, const wr_worker_settings *tested,
                          const wr_case *test_case, const wr_verdict *verdict);
// Adds the cases that lie behind an excused bug. It reduces the case if it must and `reduced` is
// NULL.
void wr_known_go_past(wr_past *past, const wr_excuse *excuse, const wr_case *test_case,
                      const wr_verdict *verdict, const wr_case *reduced);

// For the finding on a case that has not been reduced, the verdict to give: itself if it is new,
// or else that on the first new bug behind it, or else ok.
wr_verdict *wr_known_look_past(wr_arena *arena, const wr_known *known,
                               const wr_worker_settings *tested, const wr_case *test_case,
                               wr_verdict *verdict);
