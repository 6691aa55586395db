// A crash can be suppressed only if it strikes another process, so a case goes to a worker first.
// But engines learn most from their own process: a sanitizer's report, leaks, compared values and
// the profile of a coverage build. So whatever is news is then judged again here.
#include "fuzzers/harness/standalone.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/process.h"
#include "fuzzers/harness/diagnosis.h"
#include "fuzzers/harness/failure.h"
#include "fuzzers/harness/feedback_worker.h"
#include "fuzzers/harness/known_causes.h"
#include "triage/causes/cause.h"
#include "triage/causes/suppressions.h"

// The rest of the engine's time is for the candidate that is running, and for the signature.
static const double SHARE_FOR_REDUCING = 0.6;
// A smaller case should take a tool no longer than judging the whole one took, give or take this.
static const double LEAST_TOOL_SECONDS = 0.15;
enum { SECONDS_FOR_MINIMIZING = 120 };

struct wr_standalone {
  wr_standalone_settings settings;
  wr_suppressions suppressions;
  wr_known_causes known;
  wr_feedback_worker feedback; // Zeroed where no worker is needed.
  bool *edges_seen;
  double case_start;
};

wr_standalone *wr_standalone_create(wr_arena *arena, wr_standalone_settings settings,
                                    wr_error *error) {
  wr_standalone *standalone = WR_NEW(arena, wr_standalone);
  standalone->settings = settings;
  if (!settings.suppressions_path && !settings.record_folder) return standalone;
  standalone->edges_seen = WR_NEW_ARRAY(arena, bool, wr_counters_edge_count());
  bool ready =
      (!settings.suppressions_path ||
       wr_suppressions_read(arena, settings.suppressions_path, &standalone->suppressions, error)) &&
      wr_known_causes_read(arena, settings.known_folder, standalone->suppressions,
                           &standalone->known, error) &&
      (!settings.record_folder || wr_folder_create(settings.record_folder, error)) &&
      wr_feedback_worker_start(&standalone->feedback, wr_diagnosis_worker(WR_TARGET_SECONDS),
                               error);
  return ready ? standalone : NULL;
}

static void record(const char *folder, const wr_finding *finding) {
  WR_SCOPED_ARENA(arena);
  const wr_signature *signature = finding->signature;
  const char *text = wr_signature_text(&arena, signature);
  const char *path =
      wr_arena_format(&arena, "%s/%016" PRIx64 ".case", folder, wr_hash_string(text));
  wr_error error;
  if (!wr_file_exists(path) &&
      !wr_file_write(path, wr_case_encode(&arena, finding->reduced), &error)) {
    fprintf(stderr, "wringer: %s\n", error.message);
    _Exit(WR_EXIT_INTERNAL);
  }
  fprintf(stderr, "Recorded: %s\nSignature: %s\n", wr_symptom_key(&arena, signature->symptom),
          text);
}

static bool is_known(const char *record) {
  if (record) fprintf(stderr, "Known: %s\n", record);
  return record;
}

static bool is_excused_at_sight(const wr_standalone *standalone, const wr_verdict *verdict) {
  return wr_suppressions_match_symptom(standalone->suppressions, verdict->symptom) ||
         is_known(wr_known_causes_by_stack(standalone->known, verdict));
}

static bool is_excused(const wr_standalone *standalone, wr_diagnosis diagnosis) {
  const wr_finding *finding = diagnosis.finding;
  if (!diagnosis.is_reduced)
    return !wr_verdict_ran_away(finding->verdict) &&
           is_known(wr_known_causes_by_guess(standalone->known, finding->verdict));
  return wr_suppressions_match(standalone->suppressions, finding->signature) ||
         is_known(wr_known_causes_by_case(standalone->known, finding));
}

// NULL unless the case has a finding to report. One that was only slow gets its true verdict.
static const wr_finding *examine(wr_arena *arena, const wr_standalone *standalone,
                                 const wr_case *test_case, const wr_verdict **verdict) {
  if (!wr_verdict_is_finding(*verdict) || is_excused_at_sight(standalone, *verdict)) return NULL;
  if (wr_verdict_kind(*verdict) == WR_KIND(HANG)) {
    wr_worker_settings patient = wr_diagnosis_worker(WR_PATIENT_SECONDS);
    wr_worker *worker = wr_worker_create(&patient);
    wr_worker_submit(worker, test_case, true);
    *verdict = wr_worker_collect(arena, worker);
    wr_worker_destroy(worker);
    if (!wr_verdict_is_finding(*verdict) || is_excused_at_sight(standalone, *verdict)) return NULL;
  }
  double spent = wr_clock_seconds() - standalone->case_start;
  double left = standalone->settings.seconds * SHARE_FOR_REDUCING - spent;
  wr_diagnosis diagnosis =
      wr_diagnose(arena, test_case, *verdict, wr_verdict_ran_away(*verdict) ? 0 : left,
                  WR_MIN(spent + LEAST_TOOL_SECONDS, WR_TARGET_SECONDS));
  return is_excused(standalone, diagnosis) ? NULL : diagnosis.finding;
}

static const wr_verdict *judge_here(wr_arena *arena, const wr_case *test_case) {
  wr_last_pass last_pass;
  return wr_judge_with_feedback(arena, &(wr_judge){0}, test_case, &last_pass);
}

static bool is_failure(const wr_verdict *verdict) {
  return wr_verdict_is_finding(verdict) || verdict->outcome == WR_OUTCOME(INTERNAL_ERROR);
}

// A death is repeated in this process, for the sanitizer's own report.
static _Noreturn void report(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                             const wr_signature *signature) {
  if (!signature || wr_verdict_kind(verdict) == WR_KIND(CRASH)) {
    wr_expect_death(test_case, verdict, signature);
    judge_here(arena, test_case);
  }
  wr_fail_target(test_case, verdict, signature);
}

// Returns only if the failure is passed over.
static void settle(wr_arena *arena, const wr_standalone *standalone, const wr_case *test_case,
                   const wr_verdict *verdict) {
  const wr_finding *finding = examine(arena, standalone, test_case, &verdict);
  if (finding && standalone->settings.record_folder)
    record(standalone->settings.record_folder, finding);
  else if (finding || verdict->outcome == WR_OUTCOME(INTERNAL_ERROR))
    report(arena, test_case, verdict, finding ? finding->signature : NULL);
}

// A coverage build has no edges to go by, so there every case is news.
static bool note_edges(wr_standalone *standalone, const wr_counter_list *counters) {
  size_t edge_count = wr_counters_edge_count();
  bool is_news = !edge_count;
  for (size_t i = 0; i < counters->count; i++) {
    size_t index = counters->items[i] >> 8;
    if (index >= edge_count) break;
    is_news |= !standalone->edges_seen[index];
    standalone->edges_seen[index] = true;
  }
  return is_news;
}

bool wr_standalone_run(wr_standalone *standalone, const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  standalone->case_start = wr_clock_seconds();
  const wr_feedback_worker *feedback = &standalone->feedback;
  if (!feedback->worker) {
    const wr_verdict *verdict = judge_here(&arena, test_case);
    if (is_failure(verdict)) wr_fail_target(test_case, verdict, NULL);
    return true;
  }
  const wr_verdict *verdict = wr_feedback_worker_judge(&arena, feedback, test_case);
  if (!is_failure(verdict)) {
    if (note_edges(standalone, &feedback->report->counters))
      verdict = judge_here(&arena, test_case);
    else
      wr_counters_restore(&feedback->report->counters);
  }
  if (!is_failure(verdict)) return true;
  settle(&arena, standalone, test_case, verdict);
  // Such a case gives no coverage: kept in the corpus, it would breed the same failure.
  wr_counters_take(&feedback->report->counters);
  return false;
}

// What the target would be filed under if it ran the case; NULL if it would go on.
static const char *filing_of(wr_arena *arena, wr_standalone *standalone, const wr_case *test_case,
                             const wr_verdict **verdict) {
  standalone->case_start = wr_clock_seconds();
  wr_worker_settings worker = wr_diagnosis_worker(WR_TARGET_SECONDS);
  *verdict = wr_judge_safely(arena, &worker, test_case);
  if (!standalone->feedback.worker)
    return wr_verdict_is_finding(*verdict) ? wr_verdict_key(arena, *verdict) : NULL;
  const wr_finding *finding = examine(arena, standalone, test_case, verdict);
  return finding ? wr_cause_of(arena, finding->signature) : NULL;
}

const wr_case *wr_standalone_minimize(wr_arena *arena, wr_standalone *standalone,
                                      const wr_case *test_case) {
  const wr_verdict *verdict;
  const char *before = filing_of(arena, standalone, test_case, &verdict);
  if (!before) return NULL;
  const wr_case *reduced =
      wr_diagnose(arena, test_case, verdict, SECONDS_FOR_MINIMIZING, WR_TARGET_SECONDS)
          .finding->reduced;
  const char *after = filing_of(arena, standalone, reduced, &verdict);
  return after && !strcmp(before, after) ? reduced : NULL;
}
