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
#include "core/case/message.h"
#include "fuzzers/harness/diagnosis.h"
#include "fuzzers/harness/failure.h"
#include "fuzzers/harness/feedback_worker.h"
#include "fuzzers/harness/known_causes.h"
#include "fuzzers/harness/pass_shares.h"
#include "triage/causes/cause.h"
#include "triage/causes/suppressions.h"

// The rest of the engine's time is for the candidate that is running, and for the signature.
static const double SHARE_FOR_REDUCING = 0.6;
// A smaller case should take a tool no longer than judging the whole one took, give or take this.
static const double LEAST_TOOL_SECONDS = 0.15;
enum { SECONDS_FOR_MINIMIZING = 120, MOST_RUNS_FOR_A_CASE = 8 };
// Roughly, in cases. A clock would make the same seed give other cases.
enum { COST_OF_FAILING = 3, COST_OF_REDUCING = 30, COST_OF_RUNNING_AWAY = 200 };

// A failing case whose reduction needs more time than one run has.
typedef struct {
  wr_arena arena;
  wr_bytes bytes; // Empty if there is none.
  const wr_finding *so_far;
  unsigned runs;
  bool is_handed_out;
} unfinished_case;

struct wr_standalone {
  wr_standalone_settings settings;
  wr_suppressions suppressions;
  wr_known_causes known;
  wr_feedback_worker feedback; // Zeroed where no worker is needed.
  wr_pass_shares shares;
  bool *edges_seen;
  double case_start;
  bool is_fuzzing; // The engine asks for cases, and so can be given the same one again.
  unfinished_case unfinished;
};

wr_standalone *wr_standalone_create(wr_arena *arena, wr_standalone_settings settings,
                                    wr_error *error) {
  wr_standalone *standalone = WR_NEW(arena, wr_standalone);
  standalone->settings = settings;
  standalone->shares = wr_pass_shares_create(arena);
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

const uint8_t *wr_standalone_pass_weights(const wr_standalone *standalone) {
  return standalone->shares.weights;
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
         is_known(wr_known_causes_at_sight(standalone->known, verdict));
}

static bool is_excused(const wr_standalone *standalone, const wr_finding *reduced) {
  WR_SCOPED_ARENA(arena);
  if (wr_suppressions_match(standalone->suppressions, reduced->signature)) return true;
  wr_resemblance closest = wr_known_causes_by_case(&arena, standalone->known, reduced);
  if (!closest.lack) return is_known(closest.name);
  fprintf(stderr, "Not %s, whose case has %s\n", closest.name, closest.lack);
  return false;
}

static void keep_unfinished(wr_standalone *standalone, const wr_case *test_case,
                            const wr_finding *so_far, unsigned runs) {
  unfinished_case *kept = &standalone->unfinished;
  kept->bytes = wr_case_encode(&kept->arena, test_case);
  kept->so_far = wr_message_clone(&kept->arena, &so_far->base);
  kept->runs = runs;
}

// NULL if it is excused, or if the next run is to go on with it. What cannot be told is reported.
static const wr_finding *diagnose(wr_arena *arena, wr_standalone *standalone,
                                  const wr_case *test_case, const wr_finding *so_far,
                                  unsigned runs) {
  double spent = wr_clock_seconds() - standalone->case_start;
  double left = standalone->settings.seconds * SHARE_FOR_REDUCING - spent;
  bool ran_away = wr_verdict_ran_away(so_far->verdict);
  wr_diagnosis diagnosis = wr_diagnose(arena, so_far->reduced, so_far->verdict, ran_away ? 0 : left,
                                       WR_MIN(spent + LEAST_TOOL_SECONDS, WR_TARGET_SECONDS));
  if (diagnosis.is_reduced && is_excused(standalone, diagnosis.finding)) return NULL;
  if (!diagnosis.is_reduced && !ran_away && standalone->is_fuzzing && runs < MOST_RUNS_FOR_A_CASE) {
    keep_unfinished(standalone, test_case, diagnosis.finding, runs + 1);
    return NULL;
  }
  // To reproduce it there is only one run, which gets no further than the key.
  if (runs && !standalone->settings.record_folder)
    diagnosis.finding->signature =
        wr_signature_create(arena, so_far->verdict->symptom, (wr_strings){0});
  return diagnosis.finding;
}

// NULL unless the case has a finding to report. One that was only slow gets its true verdict.
static const wr_finding *examine(wr_arena *arena, wr_standalone *standalone,
                                 const wr_case *test_case, const wr_verdict **verdict) {
  unfinished_case earlier = standalone->unfinished;
  standalone->unfinished = (unfinished_case){0};
  bool goes_on =
      earlier.bytes.size && wr_bytes_equal(earlier.bytes, wr_case_encode(arena, test_case));
  const wr_finding *so_far = goes_on ? wr_message_clone(arena, &earlier.so_far->base) : NULL;
  wr_arena_release(&earlier.arena);
  if (so_far) return diagnose(arena, standalone, test_case, so_far, earlier.runs);
  if (!wr_verdict_is_finding(*verdict)) return NULL;
  wr_pass_shares_charge(standalone->shares, (*verdict)->symptom->pass,
                        wr_verdict_ran_away(*verdict) ? COST_OF_RUNNING_AWAY : COST_OF_FAILING);
  if (is_excused_at_sight(standalone, *verdict)) return NULL;
  if (wr_verdict_kind(*verdict) == WR_KIND(HANG)) {
    wr_worker_settings patient = wr_diagnosis_worker(WR_PATIENT_SECONDS);
    wr_worker *worker = wr_worker_create(&patient);
    wr_worker_submit(worker, test_case, true);
    *verdict = wr_worker_collect(arena, worker);
    wr_worker_destroy(worker);
    if (!wr_verdict_is_finding(*verdict) || is_excused_at_sight(standalone, *verdict)) return NULL;
  }
  wr_pass_shares_charge(standalone->shares, (*verdict)->symptom->pass, COST_OF_REDUCING);
  wr_finding start = {.reduced = (wr_case *)test_case, .verdict = (wr_verdict *)*verdict};
  return diagnose(arena, standalone, test_case, &start, 0);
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
static void settle(wr_arena *arena, wr_standalone *standalone, const wr_case *test_case,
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
  wr_pass_shares_count_case(standalone->shares, test_case);
  const wr_verdict *verdict = wr_feedback_worker_judge(&arena, feedback, test_case);
  if (!is_failure(verdict)) {
    // A bug that strikes only now and then would end a run that records.
    if (!standalone->settings.record_folder && note_edges(standalone, &feedback->report->counters))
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

wr_bytes wr_standalone_next(wr_arena *arena, wr_standalone *standalone) {
  standalone->is_fuzzing = true;
  unfinished_case *kept = &standalone->unfinished;
  if (!kept->bytes.size || kept->is_handed_out) return (wr_bytes){0};
  kept->is_handed_out = true;
  return (wr_bytes){wr_arena_copy(arena, kept->bytes.data, kept->bytes.size), kept->bytes.size};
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
                                      const wr_case *test_case, bool keeps_passes) {
  const wr_verdict *verdict;
  const char *before = filing_of(arena, standalone, test_case, &verdict);
  if (!before) return NULL;
  wr_reduce_settings settings =
      wr_diagnosis_settings(verdict, SECONDS_FOR_MINIMIZING, WR_TARGET_SECONDS);
  settings.keep_original_setup = keeps_passes;
  wr_case *reduced = wr_reduce(arena, test_case, verdict, &settings).test_case;
  if (keeps_passes) {
    wr_bytes shader = wr_case_shader(reduced);
    reduced = wr_case_clone(arena, test_case);
    wr_case_set_shader(reduced, shader);
  }
  const char *after = filing_of(arena, standalone, reduced, &verdict);
  return after && !strcmp(before, after) ? reduced : NULL;
}
