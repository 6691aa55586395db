// A crash can be suppressed only if it strikes another process, so a case goes to a worker first.
// But engines learn most from their own process: a sanitizer's report, leaks, compared values and
// the profile of a coverage build. So whatever is news is then judged again here.
#include "fuzzers/harness/standalone.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/process.h"
#include "fuzzers/harness/failure.h"
#include "fuzzers/harness/feedback_worker.h"
#include "triage/causes/suppressions.h"

// ClusterFuzz allows 25 s and 2,560 MB. That must hold a worker's hang twice over, as blame repeats
// it, and both processes' memory.
enum { WORKER_SECONDS = 5, WORKER_MIB = 1536 };

struct wr_standalone {
  wr_suppressions suppressions;
  const char *record_folder;
  wr_feedback_worker feedback; // Zeroed where no worker is needed.
  bool *edges_seen;
};

wr_standalone *wr_standalone_create(wr_arena *arena, const char *suppressions_path,
                                    const char *record_folder, wr_error *error) {
  wr_standalone *standalone = WR_NEW(arena, wr_standalone);
  if (!suppressions_path && !record_folder) return standalone;
  standalone->record_folder = record_folder;
  standalone->edges_seen = WR_NEW_ARRAY(arena, bool, wr_counters_edge_count());
  wr_worker_settings limits = {.timeout_seconds = WORKER_SECONDS, .memory_limit_mib = WORKER_MIB};
  bool ready = (!suppressions_path ||
                wr_suppressions_read(arena, suppressions_path, &standalone->suppressions, error)) &&
               (!record_folder || wr_folder_create(record_folder, error)) &&
               wr_feedback_worker_start(&standalone->feedback, limits, error);
  return ready ? standalone : NULL;
}

static void record(const wr_standalone *standalone, const wr_case *test_case,
                   const wr_symptom *symptom) {
  WR_SCOPED_ARENA(arena);
  const char *key = wr_symptom_key(&arena, symptom);
  const char *path = wr_arena_format(&arena, "%s/%016" PRIx64 ".case", standalone->record_folder,
                                     wr_hash_string(key));
  wr_error error;
  if (!wr_file_exists(path) && !wr_file_write(path, wr_case_encode(&arena, test_case), &error)) {
    fprintf(stderr, "wringer: %s\n", error.message);
    _Exit(WR_EXIT_INTERNAL);
  }
  fprintf(stderr, "Recorded: %s\n", key);
}

static bool passes_over(const wr_standalone *standalone, const wr_case *test_case,
                        const wr_verdict *verdict) {
  if (!wr_verdict_is_finding(verdict)) return false;
  if (wr_suppressions_match_symptom(standalone->suppressions, verdict->symptom)) return true;
  if (standalone->record_folder) record(standalone, test_case, verdict->symptom);
  return standalone->record_folder;
}

static bool is_failure(const wr_verdict *verdict) {
  return wr_verdict_is_finding(verdict) || verdict->outcome == WR_OUTCOME(INTERNAL_ERROR);
}

static void judge_here(const wr_standalone *standalone, const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  wr_last_pass last_pass;
  const wr_verdict *verdict = wr_judge_with_feedback(&arena, &(wr_judge){0}, test_case, &last_pass);
  if (is_failure(verdict) && !passes_over(standalone, test_case, verdict))
    wr_fail_target(test_case, verdict);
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

// Returns only if the case is slow or large, but within the engine's own limits.
static void repeat_failure(const wr_standalone *standalone, const wr_case *test_case,
                           const wr_verdict *verdict) {
  bool hit_limit = wr_verdict_kind(verdict) == WR_KIND(HANG) ||
                   wr_verdict_kind(verdict) == WR_KIND(OUT_OF_MEMORY);
  if (hit_limit || wr_verdict_kind(verdict) == WR_KIND(CRASH) || !wr_verdict_is_finding(verdict)) {
    wr_print_failure(test_case, verdict);
    judge_here(standalone, test_case);
  }
  if (!hit_limit) wr_fail_target(test_case, verdict);
}

bool wr_standalone_run(wr_standalone *standalone, const wr_case *test_case) {
  if (!standalone->feedback.worker) {
    judge_here(standalone, test_case);
    return true;
  }
  WR_SCOPED_ARENA(arena);
  const wr_verdict *verdict = wr_feedback_worker_judge(&arena, &standalone->feedback, test_case);
  // Such a case gives no coverage: kept in the corpus, it would breed the same failure.
  if (passes_over(standalone, test_case, verdict)) return false;
  if (is_failure(verdict))
    repeat_failure(standalone, test_case, verdict);
  else if (note_edges(standalone, &standalone->feedback.report->counters))
    judge_here(standalone, test_case);
  else
    wr_counters_restore(&standalone->feedback.report->counters);
  return true;
}
