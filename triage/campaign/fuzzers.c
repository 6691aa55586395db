#include "triage/campaign/fuzzers.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/tools/passes/flags.h"
#include "fuzzers/harness/environment.h"
#include "triage/campaign/engine.h"

enum { MOST_FRUITLESS_STARTS = 3, SECONDS_TO_STOP = 2 };

typedef struct {
  pid_t process; // 0 when it has finished.
  uint64_t runs_at_start;
  unsigned fruitless_starts;
  bool is_paused;
} slot;

struct wr_fuzzers {
  const wr_campaign_settings *settings;
  const wr_board *board;
  wr_campaign_result *result;
  wr_strings environment;
  const char *folder, *workspace;
  uint64_t runs_at_start, start_count;
  slot *slots;
};

static wr_strings harness_environment(wr_arena *arena, const wr_campaign_settings *settings,
                                      const char *folder, const char *board_path) {
  const wr_worker_settings *worker = &settings->triage.worker;
  wr_strings fixed = WR_STRINGS(
      wr_arena_format(arena, WR_ENV_CAMPAIGN "=%s", folder),
      wr_arena_format(arena, WR_ENV_BOARD "=%s", wr_path_absolute(arena, board_path)),
      wr_arena_format(arena, WR_ENV_TARGET "=%s", settings->target),
      wr_arena_format(arena, WR_ENV_COMPILER "=%s", settings->compiler),
      wr_arena_format(arena, WR_ENV_PASSES "=%s",
                      wr_pass_flags_print(arena, settings->aimed_passes)),
      wr_arena_format(arena, WR_ENV_OPTIONS "=%s",
                      wr_pass_flags_print(arena, settings->tool_options)),
      wr_arena_format(arena, WR_ENV_TOOLCHAIN "=%s",
                      worker->toolchain_prefix ? worker->toolchain_prefix : ""),
      wr_arena_format(arena, WR_ENV_TIMEOUT "=%f", wr_worker_impatient(worker).timeout_seconds),
      wr_arena_format(arena, WR_ENV_MEMORY_LIMIT "=%u", worker->memory_limit_mib),
      wr_arena_format(arena, WR_ENV_TWICE "=%s", settings->run_twice ? "1" : ""),
      wr_arena_format(arena, WR_ENV_PATCH "=%s", settings->patch ? settings->patch : ""),
      wr_arena_format(arena, WR_ENV_CHECKOUT "=%s", settings->patch ? settings->checkout : ""),
      wr_arena_format(arena, WR_ENV_BASELINE "=%s",
                      settings->triage.known.baseline ? settings->triage.known.baseline : ""),
      wr_arena_format(arena, WR_ENV_REPEATABLE "=%s",
                      settings->runs && settings->jobs == 1 ? "1" : ""),
      wr_arena_format(arena, "%s=", WR_ENV_SUPPRESSIONS),
      // The tools spend a quarter of their time in malloc, and far less with a deep cache. Triage
      // runs without it, so that a memory bug behaves there as in the stock binaries.
      "GLIBC_TUNABLES=glibc.malloc.tcache_count=8192:glibc.malloc.trim_threshold=67108864");
  wr_strings environment = {0};
  WR_APPEND(arena, &environment, fixed.items, fixed.count);
  return environment;
}

static const char *log_path(wr_arena *arena, const wr_fuzzers *fuzzers, unsigned index) {
  return wr_arena_format(arena, "%s/logs/engine-%u.log", fuzzers->folder, index);
}

static const char *pause_path(wr_arena *arena, const wr_fuzzers *fuzzers, unsigned index) {
  return wr_arena_format(arena, "%s/pause%u", fuzzers->workspace, index);
}

// The job's share of the runs that are left, or 0 for no limit.
static uint64_t runs_for(const wr_fuzzers *fuzzers, unsigned index, uint64_t done) {
  uint64_t left = fuzzers->settings->runs - WR_MIN(done, fuzzers->settings->runs);
  return left / fuzzers->settings->jobs + (index < left % fuzzers->settings->jobs);
}

static bool start_one(wr_fuzzers *fuzzers, unsigned index, uint64_t runs_done, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const wr_campaign_settings *settings = fuzzers->settings;
  // A campaign that goes on must not repeat the cases with which it began.
  uint64_t seed = wr_hash_combine(wr_hash_combine(settings->seed, fuzzers->runs_at_start),
                                  fuzzers->start_count++);
  wr_engine_job job = {fuzzers->folder, fuzzers->workspace, .index = index,
                       .seed = (uint32_t)(seed >> 33) | 1,
                       .runs = runs_for(fuzzers, index, runs_done)};
  if (settings->runs && !job.runs) return true;
  wr_folder_list(&arena, wr_path_join(&arena, job.folder, WR_CORPUS_FOLDER), &job.corpus, NULL);
  wr_command command = {.environment = fuzzers->environment};
  command.environment.capacity = 0;
  WR_PUSH(&arena, &command.environment,
          wr_arena_format(&arena, WR_ENV_PAUSE "=%s", pause_path(&arena, fuzzers, index)));
  if (!settings->engine->prepare(&arena, &job, &command, error)) return false;
  const char *path = log_path(&arena, fuzzers, index);
  int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (log < 0) return WR_FAIL(error, "%s: cannot write: %s", path, strerror(errno));
  pid_t process = wr_process_start(&command, log, log, error);
  close(log);
  fuzzers->slots[index].process = WR_MAX(process, 0);
  fuzzers->slots[index].runs_at_start = fuzzers->board->runs;
  return process > 0;
}

wr_fuzzers *wr_fuzzers_start(wr_arena *arena, const wr_campaign_settings *settings,
                             const char *workspace, const char *board_path, const wr_board *board,
                             wr_campaign_result *result, wr_error *error) {
  wr_fuzzers *fuzzers = WR_NEW(arena, wr_fuzzers);
  const char *folder = wr_path_absolute(arena, settings->triage.folder);
  *fuzzers = (wr_fuzzers){
      settings, board,     result,      harness_environment(arena, settings, folder, board_path),
      folder,   workspace, board->runs, .slots = WR_NEW_ARRAY(arena, slot, settings->jobs)};
  for (unsigned i = 0; i < settings->jobs; i++) {
    unlink(log_path(arena, fuzzers, i));
    if (start_one(fuzzers, i, 0, error)) continue;
    wr_fuzzers_stop(fuzzers);
    return NULL;
  }
  return fuzzers;
}

static void restart(wr_fuzzers *fuzzers, unsigned index) {
  WR_SCOPED_ARENA(arena);
  wr_campaign_result *result = fuzzers->result;
  if (!result->own_errors++)
    wr_error_set(&result->own_error, "an engine process died: see %s",
                 log_path(&arena, fuzzers, index));
  slot *dead = &fuzzers->slots[index];
  dead->fruitless_starts =
      fuzzers->board->runs > dead->runs_at_start + 100 ? 0 : dead->fruitless_starts + 1;
  if (dead->fruitless_starts < MOST_FRUITLESS_STARTS)
    start_one(fuzzers, index, fuzzers->board->runs - fuzzers->runs_at_start, NULL);
}

static bool reap(slot *running, int *status) {
  if (!running->process || !wr_process_has_ended(running->process)) return false;
  *status = wr_process_stop(running->process);
  running->process = 0;
  return true;
}

bool wr_fuzzers_tend(wr_fuzzers *fuzzers) {
  bool any = false;
  for (unsigned i = 0; i < fuzzers->settings->jobs; i++) {
    int status = 0;
    if (reap(&fuzzers->slots[i], &status) && (status || !fuzzers->settings->runs))
      restart(fuzzers, i);
    any |= fuzzers->slots[i].process != 0;
  }
  return any;
}

void wr_fuzzers_pause(wr_fuzzers *fuzzers, size_t count) {
  WR_SCOPED_ARENA(arena);
  for (unsigned i = 0; i < fuzzers->settings->jobs; i++) {
    bool pauses = i + count >= fuzzers->settings->jobs;
    if (fuzzers->slots[i].is_paused == pauses) continue;
    fuzzers->slots[i].is_paused = pauses;
    if (pauses)
      wr_file_write(pause_path(&arena, fuzzers, i), (wr_bytes){0}, NULL);
    else
      unlink(pause_path(&arena, fuzzers, i));
  }
}

void wr_fuzzers_stop(wr_fuzzers *fuzzers) {
  wr_fuzzers_pause(fuzzers, 0);
  double deadline = wr_clock_seconds() + SECONDS_TO_STOP;
  for (unsigned i = 0; i < fuzzers->settings->jobs; i++) {
    if (fuzzers->slots[i].process)
      kill(fuzzers->slots[i].process, fuzzers->settings->engine->stop_signal);
  }
  for (unsigned i = 0; i < fuzzers->settings->jobs; i++) {
    slot *running = &fuzzers->slots[i];
    while (running->process && !wr_process_has_ended(running->process) &&
           wr_clock_seconds() < deadline)
      usleep(5000);
    wr_process_stop(running->process);
    running->process = 0;
  }
}
