#include "triage/known.h"

#include "core/case/message.h"
#include "reducer/reducer.h"
#include "triage/reduction.h"
#include "triage/replay.h"

static wr_verdict *replay_on_baseline(wr_arena *arena, const wr_known *known,
                                      const wr_worker_settings *tested, const wr_case *test_case,
                                      const wr_verdict *verdict) {
  wr_case on_witness = wr_replay_case(test_case, verdict);
  wr_verdict *replayed =
      known->baseline ? wr_replay(arena, tested, known->baseline, &on_witness) : NULL;
  return replayed && wr_replay_is_same_bug(verdict, replayed) ? replayed : NULL;
}

bool wr_known_in_baseline(const wr_known *known, const wr_worker_settings *tested,
                          const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const wr_verdict *replayed = replay_on_baseline(&arena, known, tested, test_case, verdict);
  return replayed && wr_replay_has_same_witness(verdict, replayed);
}

static wr_excuse by_baseline(wr_arena *arena, const wr_known *known, bool may_hide_more) {
  return (wr_excuse){
      wr_arena_format(arena, "the baseline %s fails in the same way", known->baseline), true,
      may_hide_more};
}

static wr_excuse by_line(wr_arena *arena, const char *line, bool may_hide_more) {
  return (wr_excuse){line ? wr_arena_format(arena, "suppressed by '%s'", line) : NULL, false,
                     may_hide_more};
}

// The judge asks in this order: whether the tool ends, is its output valid, is it right.
static bool may_hide_unsuppressed(wr_suppressions lines, const wr_symptom *symptom) {
  wr_symptom hidden = WRINGER__SYMPTOM__INIT;
  hidden.tool = symptom->tool;
  hidden.pass = symptom->pass;
  hidden.kind = WR_KIND(MISCOMPILE);
  if (!wr_suppressions_match_symptom(lines, &hidden)) return true;
  hidden.kind = WR_KIND(INVALID_OUTPUT);
  return !wr_kind_is_about_meaning(symptom->kind) && !wr_suppressions_match_symptom(lines, &hidden);
}

wr_excuse wr_known_excuse_case(wr_arena *arena, const wr_known *known,
                               const wr_worker_settings *tested, const wr_case *test_case,
                               const wr_verdict *verdict) {
  const char *line = wr_suppressions_match_symptom(known->suppressions, verdict->symptom);
  if (line)
    return by_line(arena, line, may_hide_unsuppressed(known->suppressions, verdict->symptom));
  const wr_verdict *replayed = replay_on_baseline(arena, known, tested, test_case, verdict);
  if (!replayed) return (wr_excuse){0};
  if (wr_replay_has_output(verdict, wr_field_words(replayed->after)))
    return by_baseline(arena, known, false);
  return wr_symptom_equal(verdict->symptom, replayed->symptom) &&
                 wr_replay_has_same_witness(verdict, replayed)
             ? by_baseline(arena, known, true)
             : (wr_excuse){.baseline_is_unsure = true};
}

wr_excuse wr_known_excuse_finding(wr_arena *arena, const wr_known *known,
                                  const wr_worker_settings *tested, const wr_finding *finding) {
  const char *line = wr_suppressions_match(known->suppressions, finding->signature);
  if (line) return by_line(arena, line, true);
  const wr_record *record = wr_suppressions_need_records(known->suppressions)
                                ? wr_catalog_find(known->catalog, tested, finding).record
                                : NULL;
  if (record)
    line =
        wr_suppressions_match_record(known->suppressions, finding->verdict->symptom, record->name);
  if (line)
    return (wr_excuse){wr_arena_format(arena, "suppressed by '%s', as %s", line, record->name),
                       .may_hide_more = true};
  return wr_known_in_baseline(known, tested, finding->reduced, finding->verdict)
             ? by_baseline(arena, known, true)
             : (wr_excuse){0};
}

void wr_known_go_past(wr_past *past, const wr_excuse *excuse, const wr_case *test_case,
                      const wr_verdict *verdict, const wr_case *reduced) {
  enum { CANDIDATES_FOR_A_HINT = 1000 };
  // Each try that keeps such a bug costs a whole limit.
  bool is_slow = wr_kind_is_runaway(wr_verdict_kind(verdict));
  if (excuse->may_hide_more && test_case->task == WR_TASK(OPTIMIZE) &&
      !test_case->given_output.len) {
    wr_reduce_settings settings = {.worker = *past->tested,
                                   .candidate_limit = CANDIDATES_FOR_A_HINT};
    if (!is_slow && !reduced)
      reduced = wr_reduce(past->arena, test_case, verdict, &settings).test_case;
    wr_past_add_cut(past, test_case, verdict, is_slow ? NULL : reduced);
  }
  wr_past_add_later_passes(past, test_case, verdict);
}

// By the signature that `check` prints, and then by the one that a campaign would store.
static wr_excuse excuse_of(wr_arena *arena, const wr_known *known, const wr_worker_settings *tested,
                           const wr_case *test_case, wr_verdict *verdict, wr_case **reduced) {
  wr_excuse excuse = wr_known_excuse_case(arena, known, tested, test_case, verdict);
  if (excuse.reason || !(excuse.baseline_is_unsure ||
                         wr_suppressions_may_match(known->suppressions, verdict->symptom)))
    return excuse;
  // The reducer cannot shrink an output that the user gave.
  bool is_given = test_case->given_output.len;
  const wr_finding *finding =
      is_given
          ? wr_finding_create(arena, tested, test_case, test_case, verdict)
          : wr_finding_reduce(arena, (wr_reduction_guard){&(wr_triage_settings){.worker = *tested}},
                              test_case, verdict);
  if (!is_given) *reduced = finding->reduced;
  wr_known for_reduced = *known;
  if (!excuse.baseline_is_unsure) for_reduced.baseline = NULL;
  excuse = wr_known_excuse_finding(arena, &for_reduced, tested, finding);
  if (excuse.reason) return excuse;
  const wr_signature *printed = wr_signature_find(arena, tested, test_case, verdict);
  return by_line(arena, wr_suppressions_match_exactly(known->suppressions, printed), true);
}

// Returns NULL for a new bug.
static const char *excuse_and_go_past(wr_past *past, const wr_known *known,
                                      const wr_case *test_case, wr_verdict *verdict) {
  wr_arena *arena = past->arena;
  wr_case *reduced = NULL;
  wr_excuse excuse = excuse_of(arena, known, past->tested, test_case, verdict, &reduced);
  if (!excuse.reason) return NULL;
  wr_known_go_past(past, &excuse, test_case, verdict, reduced);
  return wr_arena_format(arena, "known %s in %s: %s", wr_kind_name(arena, wr_verdict_kind(verdict)),
                         wr_verdict_culprit(verdict), excuse.reason);
}

wr_verdict *wr_known_look_past(wr_arena *arena, const wr_known *known,
                               const wr_worker_settings *tested, const wr_case *test_case,
                               wr_verdict *verdict) {
  wr_past past = {arena, tested};
  const char *first = excuse_and_go_past(&past, known, test_case, verdict);
  if (!first) return verdict;
  wr_verdict *doubt = NULL;
  for (size_t i = 0; i < past.cases.count; i++) {
    if (i == WR_MOST_CASES_PAST)
      return wr_verdict_inconclusive(arena, WR_DOUBT(NOT_RUN),
                                     "%s; there are too many known bugs to look past them", first);
    const wr_case *behind = past.cases.items[i];
    wr_verdict *next = wr_judge_safely(arena, tested, behind);
    if (next->outcome == WR_OUTCOME(INTERNAL_ERROR)) return next;
    // What a cut leaves of a shader may well have no result, or code that nothing reaches.
    if (behind == past.uncut && next->outcome == WR_OUTCOME(INCONCLUSIVE) &&
        next->doubt != WR_DOUBT(NO_RESULT))
      doubt = next;
    if (!wr_verdict_is_finding(next) || excuse_and_go_past(&past, known, behind, next)) continue;
    next->reason = wr_arena_format(arena, "%s (behind a %s)", next->reason, first);
    return next;
  }
  if (!doubt && past.is_stuck)
    return wr_verdict_inconclusive(arena, WR_DOUBT(NOT_RUN), "%s; " WR_STUCK_REASON, first);
  if (!doubt) return wr_verdict_create(arena, WR_OUTCOME(OK), "%s", first);
  doubt->reason = wr_arena_format(arena, "%s; behind it, %s", first, doubt->reason);
  return doubt;
}
