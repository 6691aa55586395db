#include "triage/known.h"

#include "reducer/reducer.h"
#include "triage/causes/signature.h"
#include "triage/replay.h"

bool wr_known_in_baseline(const wr_known *known, const wr_worker_settings *tested,
                          const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  return known->baseline &&
         wr_replay_is_same_bug(verdict, wr_replay(&arena, tested, known->baseline, test_case));
}

// By the signature that `check` prints, and then by the one that a campaign would store.
static const char *match_signature(wr_arena *arena, const wr_known *known,
                                   const wr_worker_settings *tested, const wr_case *test_case,
                                   const wr_verdict *verdict) {
  const char *pattern = wr_suppressions_match(known->suppressions,
                                              wr_signature_find(arena, tested, test_case, verdict));
  // The reducer cannot shrink an output that the user gave.
  if (pattern || test_case->given_output.len) return pattern;
  wr_reduction reduced =
      wr_reduce(arena, test_case, verdict, &(wr_reduce_settings){.worker = *tested});
  return wr_suppressions_match(
      known->suppressions, wr_signature_find(arena, tested, reduced.test_case, reduced.verdict));
}

static const char *explain(wr_arena *arena, const wr_known *known, const wr_worker_settings *tested,
                           const wr_case *test_case, const wr_verdict *verdict) {
  const char *pattern = wr_suppressions_match_symptom(known->suppressions, verdict->symptom);
  if (!pattern && wr_known_in_baseline(known, tested, test_case, verdict))
    return wr_arena_format(arena, "the baseline %s fails in the same way", known->baseline);
  if (!pattern && wr_suppressions_may_match(known->suppressions, verdict->symptom)) {
    pattern = match_signature(arena, known, tested, test_case, verdict);
  }
  return pattern ? wr_arena_format(arena, "suppressed by '%s'", pattern) : NULL;
}

wr_verdict *wr_known_look_past(wr_arena *arena, const wr_known *known,
                               const wr_worker_settings *tested, const wr_case *test_case,
                               wr_verdict *verdict) {
  const char *excuse = explain(arena, known, tested, test_case, verdict);
  return !excuse ? verdict
                 : wr_verdict_create(arena, WR_OUTCOME(OK), "known %s in %s: %s",
                                     wr_kind_name(arena, wr_verdict_kind(verdict)),
                                     wr_verdict_culprit(verdict), excuse);
}
