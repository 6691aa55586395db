#include "triage/campaign/campaign.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "fuzzers/harness/environment.h"
#include "fuzzers/harness/switching_off.h"
#include "triage/campaign/fuzzers.h"
#include "triage/campaign/housekeeping.h"
#include "triage/campaign/proving.h"
#include "triage/campaign/queue.h"
#include "triage/campaign/statistics.h"

enum { MICROSECONDS_PER_ROUND = 40000, SECONDS_PER_LOG_LINE = 10, SECONDS_PER_SAVE = 5 };
// After the fuzzing, for further samples of keys that have been reduced before.
static const double SHARE_OF_TIME_TO_FINISH = 0.1;
// While it fuzzes, triage may have had this much of all the jobs' time when it starts on a case.
static const double SHARE_FOR_PROMISING_CASES = 0.5, SHARE_FOR_OTHER_CASES = 0.3;
// With a baseline, nearly all of the others are its own crashes.
static const double SHARE_FOR_OTHER_CASES_WITH_BASELINE = 0.05;

typedef struct {
  const wr_campaign_settings *settings;
  wr_campaign_result *result;
  wr_board *board;
  wr_queue *queue;
  wr_statistics statistics;
  uint64_t runs_at_start, in_baseline_at_start;
  double fuzzed_seconds, last_line, last_save;
  double seconds_lent; // By the engines to triage, summed over the jobs.
} campaign;

bool wr_campaign_add_seed(const char *folder, const wr_case *seed, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *corpus = wr_path_join(&arena, folder, WR_CORPUS_FOLDER);
  wr_bytes encoded = wr_case_encode(&arena, seed);
  return wr_folder_create(corpus, error) &&
         wr_file_write(
             wr_arena_format(&arena, "%s/seed-%016" PRIx64, corpus, wr_hash_bytes(encoded)),
             encoded, error);
}

static void print_progress(const campaign *running, const char *phase, bool on_terminal) {
  const wr_moment *now = &running->statistics.now;
  uint64_t runs = now->runs - running->runs_at_start;
  unsigned seconds = (unsigned)running->fuzzed_seconds;
  FILE *stream = running->settings->progress;
  fprintf(stream,
          "%s%s %u:%02u  %" PRIu64 " runs (%.0f/s)  %" PRIu64 " %s  %zu finding%s  %zu queued%s",
          on_terminal ? "\r\033[K" : "", phase, seconds / 60, seconds % 60, runs,
          (double)runs / WR_MAX(running->fuzzed_seconds, 1), now->coverage,
          wr_statistics_coverage_unit(&running->statistics), now->findings,
          now->findings == 1 ? "" : "s", wr_queue_length(running->queue), on_terminal ? "" : "\n");
  fflush(stream);
}

static void finish_round(campaign *running, const char *phase) {
  usleep(MICROSECONDS_PER_ROUND);
  double now = wr_clock_seconds();
  bool on_terminal = isatty(fileno(running->settings->progress));
  bool line_is_due = now - running->last_line >= (on_terminal ? 0.5 : SECONDS_PER_LOG_LINE);
  if (line_is_due || running->statistics.earlier_seconds + running->fuzzed_seconds >=
                         running->statistics.now.seconds + 1)
    wr_statistics_update(&running->statistics, running->fuzzed_seconds);
  if (line_is_due) {
    print_progress(running, phase, on_terminal);
    running->last_line = now;
  }
  if (now - running->last_save < SECONDS_PER_SAVE) return;
  wr_housekeeping_trim(running->settings->triage.folder);
  // A full disk may have room again at the next save.
  wr_statistics_write(&running->statistics, NULL);
  running->last_save = now;
}

// With a fixed number of runs, the order of triage and proving must not depend on timing either.
static bool is_repeatable(const wr_campaign_settings *settings) {
  return settings->runs && settings->jobs == 1;
}

static wr_queue_reach affordable_reach(const campaign *running) {
  const wr_campaign_settings *settings = running->settings;
  if (is_repeatable(settings)) return WR_QUEUE_NOTHING;
  double all_seconds = running->fuzzed_seconds * settings->jobs;
  double for_others =
      settings->triage.known.baseline ? SHARE_FOR_OTHER_CASES_WITH_BASELINE : SHARE_FOR_OTHER_CASES;
  if (running->seconds_lent <= all_seconds * for_others) return WR_QUEUE_EVERYTHING;
  return running->seconds_lent <= all_seconds * SHARE_FOR_PROMISING_CASES ? WR_QUEUE_PROMISING
                                                                          : WR_QUEUE_NOTHING;
}

// To reduce and confirm a hang takes about two time limits, in which a young campaign would find
// far more.
static bool affords_slow_case(const campaign *running) {
  const wr_campaign_settings *settings = running->settings;
  double cost = 2 * wr_worker_toolchain(&settings->triage.worker).limits.processor_seconds;
  return running->seconds_lent + cost <=
         running->fuzzed_seconds * settings->jobs * SHARE_FOR_PROMISING_CASES;
}

// Each job is one core, which its engine gives up while a case is reduced or proved there.
static void fuzz(campaign *running, wr_fuzzers *fuzzers, wr_proving *proving) {
  const wr_campaign_settings *settings = running->settings;
  double start = running->last_line = wr_clock_seconds();
  while (!*settings->interruptions && wr_fuzzers_tend(fuzzers) &&
         (settings->seconds <= 0 || running->fuzzed_seconds < settings->seconds)) {
    size_t reducers =
        wr_queue_tend(running->queue, affordable_reach(running), affords_slow_case(running));
    size_t provers = wr_proving_tend(proving, running->fuzzed_seconds * settings->jobs,
                                     reducers < settings->jobs && !is_repeatable(settings));
    wr_fuzzers_pause(fuzzers, reducers + provers);
    finish_round(running, reducers < settings->jobs ? "fuzzing" : "reducing");
    double seconds = wr_clock_seconds() - start;
    running->seconds_lent += (double)reducers * (seconds - running->fuzzed_seconds);
    running->fuzzed_seconds = seconds;
  }
  wr_fuzzers_stop(fuzzers);
  while (is_repeatable(settings) && !*settings->interruptions &&
         wr_proving_tend_by_runs(proving, running->board->runs - running->runs_at_start))
    finish_round(running, "proving");
  wr_proving_stop(proving);
  wr_housekeeping_trim(settings->triage.folder);
}

static void reduce_the_rest(campaign *running) {
  const wr_campaign_settings *settings = running->settings;
  double deadline = wr_clock_seconds() + running->fuzzed_seconds * SHARE_OF_TIME_TO_FINISH;
  while (*settings->interruptions < 2) {
    bool hurry =
        *settings->interruptions || (settings->seconds > 0 && wr_clock_seconds() > deadline);
    if (!wr_queue_tend(running->queue, hurry ? WR_QUEUE_NEW_KEYS : WR_QUEUE_EVERYTHING, true))
      break;
    finish_round(running, "reducing");
  }
  wr_queue_stop(running->queue);
}

static void print_switched_off(const campaign *running) {
  WR_SCOPED_ARENA(arena);
  const char *compiler = running->settings->compiler;
  wr_strings traits = wr_switched_off_traits(&arena, running->board, compiler);
  if (traits.count)
    fprintf(running->settings->progress,
            "Switched off, because %s failed on every case that had it: %s\n", compiler,
            wr_strings_join(&arena, traits, ", "));
}

static void conclude(campaign *running, uint64_t errors_at_start) {
  wr_campaign_result *result = running->result;
  const char *folder = running->settings->triage.folder;
  wr_statistics_update(&running->statistics, running->fuzzed_seconds);
  if (isatty(fileno(running->settings->progress))) fputs("\r\033[K", running->settings->progress);
  print_progress(running, "done", false);
  print_switched_off(running);
  result->runs = running->board->runs - running->runs_at_start;
  result->known += running->board->in_baseline - running->in_baseline_at_start;
  result->waiting = wr_queue_length(running->queue);
  uint64_t errors = running->board->outcomes[WR_OUTCOME(INTERNAL_ERROR)] - errors_at_start;
  if (errors && !result->own_errors)
    wr_error_set(&result->own_error, "the cases are in %s/" WR_ERRORS_FOLDER, folder);
  result->own_errors += errors;
  result->own_errors +=
      !wr_statistics_write(&running->statistics, result->own_errors ? NULL : &result->own_error);
}

static bool run_in(const wr_workspace *workspace, const wr_campaign_settings *settings,
                   wr_campaign_result *result, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *folder = settings->triage.folder;
  wr_toolchain toolchain = wr_worker_toolchain(&settings->triage.worker);
  const char *version = wr_toolchain_version(&arena, &toolchain);
  const char *tested = wr_arena_format(&arena, "%s %s", version, wr_toolchain_prefix(&toolchain));
  if (settings->patch)
    tested = wr_arena_format(&arena, "%s %" PRIx64, tested, settings->patch_hash);
  const char *board_path = wr_board_path(&arena, folder, tested);
  wr_board *board = wr_board_open(board_path, error);
  if (!board) return false;

  campaign *running = WR_NEW(&arena, campaign);
  *running = (campaign){settings,
                        result,
                        board,
                        wr_queue_create(&arena, settings, result),
                        .runs_at_start = board->runs,
                        board->in_baseline};
  wr_statistics_start(&running->statistics, settings, board, version);
  uint64_t errors_at_start = board->outcomes[WR_OUTCOME(INTERNAL_ERROR)];
  wr_proving *proving = wr_proving_create(&arena, settings, board);
  wr_fuzzers *fuzzers =
      wr_fuzzers_start(&arena, settings, workspace->path, board_path, board, result, error);
  if (fuzzers) {
    fuzz(running, fuzzers, proving);
    reduce_the_rest(running);
    conclude(running, errors_at_start);
  }
  wr_board_close(board);
  return fuzzers;
}

bool wr_campaign_run(const wr_campaign_settings *settings, wr_campaign_result *result,
                     wr_error *error) {
  WR_SCOPED_ARENA(arena);
  *result = (wr_campaign_result){0};
  wr_workspace workspace;
  if (!wr_workspace_create(&arena, settings->triage.folder, &workspace, error)) return false;
  bool started = run_in(&workspace, settings, result, error);
  wr_workspace_remove(&workspace);
  return started;
}
