#include "cli/check_jobs.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/judging.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"

// How far the jobs may get ahead of a slow file. It bounds the memory for reports that wait.
enum { MOST_WAITING = 1024 };
// A job only waits for its worker and the tools, which have the user's limits.
enum { JOB_SECONDS = 3600, JOB_MEMORY_MIB = 4096 };

typedef struct {
  wr_sandbox *sandbox;
  size_t index; // Of the file that it works on.
  bool is_busy;
} job;

typedef struct {
  wr_checking checking;
  const wr_invocation *invocation;
  wr_check_items items;
  sigset_t usual_signals;
  WR_VECTOR(job) jobs;
  size_t started, finished, reported;
  struct {
    wr_arena arena;
    const wr_file_report *report;
  } waiting[MOST_WAITING];
} job_pool;

// In the job's process, which keeps its own worker and device in its copy of the pool.
static const void *answer(wr_arena *arena, wr_activity *activity, const void *message,
                          void *context) {
  (void)activity;
  job_pool *pool = context;
  sigprocmask(SIG_SETMASK, &pool->usual_signals, NULL);
  if (!pool->checking.device && wr_flag_given(pool->invocation, "--device"))
    pool->checking.device = wr_device_create(wr_flag_text(pool->invocation, "--device", NULL),
                                             wr_flag_seconds(pool->invocation, "--timeout", 0));
  const Wringer__FileRequest *request = message;
  return wr_check_file(arena, &pool->checking, pool->items.items[request->index]);
}

static wr_arena *arena_for(job_pool *pool, size_t index) {
  return &pool->waiting[index % MOST_WAITING].arena;
}

static void finish(job_pool *pool, size_t index, const wr_file_report *report) {
  pool->waiting[index % MOST_WAITING].report = report;
  pool->finished++;
}

static void collect(job_pool *pool, job *busy) {
  wr_arena *arena = arena_for(pool, busy->index);
  wr_sandbox_reply reply = wr_sandbox_receive(arena, busy->sandbox);
  busy->is_busy = false;
  if (!reply.answer) {
    const char *cause = *reply.log ? wr_string_first_line(arena, reply.log)
                        : reply.ending == WR_ENDING(KILLED)
                            ? "its process was killed from outside"
                            : wr_death_verdict(arena, reply.ending, &reply.death, "")->reason;
    reply.answer = wr_check_refusal(arena, &pool->checking, pool->items.items[busy->index],
                                    WR_OUTCOME(INTERNAL_ERROR),
                                    wr_arena_format(arena, "wringer itself failed: %s", cause));
  }
  finish(pool, busy->index, reply.answer);
}

static void start_next(job_pool *pool, job *idle) {
  size_t index = pool->started++;
  wr_check_item item = pool->items.items[index];
  wr_arena *arena = arena_for(pool, index);
  if (item.passed_over) {
    finish(pool, index, wr_check_passed_over(arena, item.passed_over));
  } else if (item.error) {
    finish(pool, index,
           wr_check_refusal(arena, &pool->checking, item, WR_OUTCOME(BAD_INPUT), item.error));
  } else {
    Wringer__FileRequest request = WRINGER__FILE_REQUEST__INIT;
    request.index = idle->index = index;
    idle->is_busy = true;
    wr_sandbox_send(idle->sandbox, &request.base);
    if (wr_sandbox_socket(idle->sandbox) < 0) collect(pool, idle);
  }
}

static void fill_jobs(job_pool *pool) {
  WR_FOREACH(each, &pool->jobs) {
    while (!each->is_busy &&
           pool->started < WR_MIN(pool->items.count, pool->reported + MOST_WAITING))
      start_next(pool, each);
  }
}

// Returns the signal that came instead of an answer, or 0.
static int await_answers(job_pool *pool, int signals) {
  WR_SCOPED_ARENA(arena);
  size_t count = pool->jobs.count;
  struct pollfd *sources = WR_NEW_ARRAY(&arena, struct pollfd, count + 1);
  for (size_t i = 0; i < count; i++) {
    const job *each = &pool->jobs.items[i];
    sources[i] = (struct pollfd){each->is_busy ? wr_sandbox_socket(each->sandbox) : -1, POLLIN};
  }
  sources[count] = (struct pollfd){signals, POLLIN};
  poll(sources, count + 1, pool->started > pool->finished ? -1 : 0);
  struct signalfd_siginfo signal;
  if (sources[count].revents && read(signals, &signal, sizeof signal) > 0)
    return (int)signal.ssi_signo;
  for (size_t i = 0; i < count; i++) {
    if (sources[i].revents) collect(pool, &pool->jobs.items[i]);
  }
  return 0;
}

static bool report_in_order(job_pool *pool, wr_check_listener listener) {
  for (const wr_file_report **next; *(next = &pool->waiting[pool->reported % MOST_WAITING].report);
       pool->reported++) {
    if (!listener.report(listener.context, pool->items.items[pool->reported], *next)) return false;
    *next = NULL;
    wr_arena_release(arena_for(pool, pool->reported));
  }
  listener.progress(listener.context, pool->finished);
  return true;
}

static int run_jobs(job_pool *pool, wr_check_listener listener) {
  static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  sigset_t stopping;
  sigemptyset(&stopping);
  for (size_t i = 0; i < WR_COUNT_OF(stops); i++) {
    struct sigaction action;
    if (!sigaction(stops[i], NULL, &action) && action.sa_handler != SIG_IGN)
      sigaddset(&stopping, stops[i]);
  }
  int signals = signalfd(-1, &stopping, SFD_CLOEXEC), signal = 0;
  sigprocmask(SIG_BLOCK, signals < 0 ? NULL : &stopping, &pool->usual_signals);
  while (!signal && report_in_order(pool, listener) && pool->reported < pool->items.count) {
    fill_jobs(pool);
    signal = await_answers(pool, signals);
  }
  if (signals >= 0) close(signals);
  return signal;
}

int wr_check_in_parallel(const wr_invocation *invocation, const wr_checking *checking,
                         wr_check_items items, wr_check_listener listener) {
  wr_arena *arena = invocation->arena;
  job_pool *pool = WR_NEW(arena, job_pool);
  *pool = (job_pool){*checking, invocation, items};
  wr_sandbox_job task = {&wringer__file_request__descriptor, &wringer__file_report__descriptor,
                         answer, pool};
  for (size_t count = WR_MIN(wr_cli_jobs(invocation), items.count); count; count--)
    WR_PUSH(arena, &pool->jobs,
            {wr_sandbox_create(task, (wr_process_limits){JOB_SECONDS, JOB_MEMORY_MIB})});
  // A job that is stopped cannot remove the files of the stock tools.
  const char *temporary = wr_folder_create_temporary(arena, NULL);
  if (temporary) setenv("TMPDIR", temporary, true);
  int signal = run_jobs(pool, listener);
  WR_FOREACH(each, &pool->jobs) wr_sandbox_destroy(each->sandbox);
  for (size_t i = 0; i < MOST_WAITING; i++) wr_arena_release(arena_for(pool, i));
  if (temporary) wr_folder_remove(temporary);
  sigprocmask(SIG_SETMASK, &pool->usual_signals, NULL);
  return signal;
}
