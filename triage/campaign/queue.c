#include "triage/campaign/queue.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "fuzzers/harness/environment.h"
#include "triage/causes/cause.h"

// Apart from the statuses with which sanitizers and wringer's own errors exit.
enum { FIRST_OUTCOME_STATUS = 100 };

typedef struct {
  pid_t process;
  const char *path;
} task;

struct wr_queue {
  wr_arena *arena;
  const wr_campaign_settings *settings;
  wr_campaign_result *result;
  const char *folder;
  WR_VECTOR(task) tasks;
  wr_map failed; // Hashes of the paths not to try again in this campaign.
};

wr_queue *wr_queue_create(wr_arena *arena, const wr_campaign_settings *settings,
                          wr_campaign_result *result) {
  wr_queue *queue = WR_NEW(arena, wr_queue);
  *queue = (wr_queue){arena, settings, result,
                      wr_path_join(arena, settings->triage.folder, WR_QUEUE_FOLDER)};
  return queue;
}

// Such cases go ahead of others, and most are queued before the first of their cause is stored.
static bool is_explained_by_now(const wr_triage_settings *settings, const char *path,
                                const wr_case *test_case) {
  if (!strstr(wr_path_name(path), WR_UNEXPLAINED_SAMPLE)) return false;
  WR_SCOPED_ARENA(arena);
  const wr_verdict *verdict = wr_judge_safely(&arena, &settings->worker, test_case);
  return wr_verdict_is_finding(verdict) && wr_cause_may_be_stored(settings->folder, verdict);
}

static _Noreturn void triage_file(const wr_campaign_settings *settings, const char *path,
                                  int file) {
  setpgid(0, 0);
  WR_SCOPED_ARENA(arena);
  const wr_case *test_case = wr_case_decode(&arena, wr_file_read_whole(&arena, file), NULL);
  wr_triage_result result = {WR_TRIAGE_NOT_REPRODUCED};
  if (test_case && is_explained_by_now(&settings->triage, path, test_case))
    result.outcome = WR_TRIAGE_DUPLICATE;
  else if (test_case)
    result = wr_triage_case(&arena, &settings->triage, test_case);
  // Outside the terminal's foreground group, a write could stop this process.
  signal(SIGTTOU, SIG_IGN);
  const char *erase_line = isatty(fileno(settings->progress)) ? "\r\033[K" : "";
  if (result.outcome == WR_TRIAGE_FAILED)
    fprintf(settings->progress, "%swringer: %s: %s\n", erase_line, path,
            wr_string_printable(&arena, result.reason));
  else
    unlink(path);
  fflush(settings->progress);
  _exit(FIRST_OUTCOME_STATUS + (int)result.outcome);
}

// The lock passes to the child, and keeps this and any other campaign off the case while it lives.
static void claim(wr_queue *queue, const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  pid_t process = flock(file, LOCK_EX | LOCK_NB) || !wr_file_exists(path) ? -1 : wr_process_fork();
  if (process == 0) triage_file(queue->settings, path, file);
  close(file);
  if (process > 0)
    WR_PUSH(queue->arena, &queue->tasks, {process, wr_arena_string(queue->arena, path)});
}

static double seconds_of_ended_children(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static void collect(wr_queue *queue, const task *finished) {
  double before = seconds_of_ended_children();
  int status = wr_process_stop(finished->process);
  queue->result->triage_seconds += seconds_of_ended_children() - before;
  int outcome = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_OUTCOME_STATUS : -1;
  wr_campaign_result *result = queue->result;
  result->known += outcome == WR_TRIAGE_SUPPRESSED || outcome == WR_TRIAGE_IN_BASELINE;
  if (outcome >= 0 && outcome != WR_TRIAGE_FAILED) return;
  wr_map_insert(queue->arena, &queue->failed, wr_hash_string(finished->path));
  WR_SCOPED_ARENA(arena);
  const char *cause = WIFSIGNALED(status) ? wr_process_signal_name(&arena, WTERMSIG(status)) : "";
  if (!result->own_errors++)
    wr_error_set(&result->own_error, "%s could not be triaged%s%s", finished->path,
                 *cause ? ": " : "", cause);
}

static wr_strings waiting_cases(wr_arena *arena, const wr_queue *queue) {
  wr_strings paths = {0};
  wr_folder_list(arena, queue->folder, &paths, NULL);
  return paths;
}

static wr_queue_reach reach_needed(const char *path) {
  const char *name = wr_path_name(path);
  if (wr_string_starts_with(name, WR_FIRST_SAMPLE)) return WR_QUEUE_NEW_KEYS;
  return strcmp(name, WR_LATER_SAMPLES) < 0 ? WR_QUEUE_PROMISING : WR_QUEUE_EVERYTHING;
}

static void start_tasks(wr_queue *queue, wr_queue_reach reach, bool takes_slow) {
  WR_SCOPED_ARENA(arena);
  wr_strings paths = waiting_cases(&arena, queue);
  WR_FOREACH(path, &paths) {
    if (queue->tasks.count >= queue->settings->jobs || reach_needed(*path) > reach) return;
    if (!takes_slow && strstr(wr_path_name(*path), WR_SLOW_SAMPLE)) continue;
    if (!wr_map_find(&queue->failed, wr_hash_string(*path))) claim(queue, *path);
  }
}

size_t wr_queue_tend(wr_queue *queue, wr_queue_reach reach, bool takes_slow) {
  for (size_t i = queue->tasks.count; i--;) {
    if (!wr_process_has_ended(queue->tasks.items[i].process)) continue;
    collect(queue, &queue->tasks.items[i]);
    WR_REMOVE_AT(&queue->tasks, i);
  }
  if (reach != WR_QUEUE_NOTHING && queue->tasks.count < queue->settings->jobs)
    start_tasks(queue, reach, takes_slow);
  return queue->tasks.count;
}

void wr_queue_stop(wr_queue *queue) {
  WR_FOREACH(running, &queue->tasks) wr_process_stop(running->process);
  queue->tasks.count = 0;
}

size_t wr_queue_length(const wr_queue *queue) {
  WR_SCOPED_ARENA(arena);
  return waiting_cases(&arena, queue).count;
}
