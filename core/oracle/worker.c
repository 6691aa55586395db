#include "core/oracle/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/case/channel.h"
#include "core/case/message.h"
#include "core/oracle/worker/death.h"
#include "core/oracle/worker/symbols.h"
#include "core/oracle/worker/watchdog.h"
#include "core/passes/passes.h"

typedef struct {
  wr_last_moment last_moment;
  bool stepwise, wants_restart;
  wr_judge_activity activity;
} shared_state;

struct wr_worker {
  wr_worker_settings settings;
  shared_state *shared;
  wr_symbols symbols;
  pid_t process; // 0 while there is none.
  int socket, log;
  const wr_case *submitted;
  int start_error;
  bool is_warm;
};

static bool serve_one(const wr_worker *worker, int socket) {
  WR_SCOPED_ARENA(arena);
  const wr_case *test_case = wr_channel_receive(&arena, socket, &wringer__case__descriptor);
  if (!test_case) return false;
  shared_state *shared = worker->shared;
  const wr_worker_settings *settings = &worker->settings;
  shared->activity.suspect_size = 0;
  shared->activity.tool.call_count++;
  if (lseek(STDERR_FILENO, 0, SEEK_CUR) > 0 && !ftruncate(STDERR_FILENO, 0))
    lseek(STDERR_FILENO, 0, SEEK_SET);
  wr_judge judge = {wr_worker_toolchain(settings), &shared->activity, .stepwise = shared->stepwise};
  judge.toolchain.isolated = false;
  judge.toolchain.activity = &shared->activity.tool;
  const wr_verdict *verdict = settings->job
                                  ? settings->job(&arena, &judge, test_case, settings->context)
                                  : wr_judge_case(&arena, &judge, test_case);
  shared->wants_restart = wr_watchdog_memory_is_tight();
  return wr_channel_send(socket, &verdict->base);
}

static _Noreturn void serve(const wr_worker *worker, int socket) {
  // Out of the terminal's reach, or Ctrl-C would look like a crash.
  setpgid(0, 0);
  signal(SIGTERM, SIG_DFL);
  dup2(worker->log, STDOUT_FILENO);
  dup2(worker->log, STDERR_FILENO);
  wr_watchdog_start(
      &(wr_watchdog_settings){&worker->shared->activity.tool, &worker->shared->last_moment,
                              worker->settings.timeout_seconds, worker->settings.memory_limit_mib});
  while (serve_one(worker, socket)) continue;
  _exit(WR_EXIT_OK);
}

static bool start(wr_worker *worker) {
  int sockets[2];
  if (!worker->shared || worker->log < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
    return false;
  worker->shared->last_moment = (wr_last_moment){0};
  worker->shared->activity.tool.inside_tool = false;
  worker->shared->wants_restart = false;
  pid_t process = wr_process_fork();
  if (process == 0) {
    close(sockets[0]);
    serve(worker, sockets[1]);
  }
  close(sockets[1]);
  if (process < 0) {
    close(sockets[0]);
    return false;
  }
  worker->process = process;
  worker->socket = sockets[0];
  return true;
}

static int stop(wr_worker *worker) {
  if (!worker->process) return 0;
  int status = wr_process_stop(worker->process);
  close(worker->socket);
  worker->process = 0;
  return status;
}

static wr_worker_settings with_defaults(wr_worker_settings settings) {
  if (settings.timeout_seconds <= 0) settings.timeout_seconds = WR_DEFAULT_TIMEOUT_SECONDS;
  if (!settings.memory_limit_mib) settings.memory_limit_mib = WR_DEFAULT_MEMORY_LIMIT_MIB;
  return settings;
}

wr_worker *wr_worker_create(const wr_worker_settings *settings) {
  wr_worker *worker = calloc(1, sizeof *worker);
  if (!worker) _exit(WR_EXIT_INTERNAL);
  worker->settings = with_defaults(*settings);
  void *shared =
      mmap(NULL, sizeof(shared_state), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  worker->shared = shared == MAP_FAILED ? NULL : shared;
  worker->log = memfd_create("wringer-worker-log", MFD_CLOEXEC);
  return worker;
}

void wr_worker_destroy(wr_worker *worker) {
  if (!worker) return;
  stop(worker);
  if (worker->shared) munmap(worker->shared, sizeof(shared_state));
  close(worker->log);
  wr_symbols_release(&worker->symbols);
  free(worker);
}

// glslang's first compilation of HLSL builds its tables, which takes as long as dozens more. Done
// here, on a harmless shader, it is inherited by every worker that replaces a dead one.
static void warm_up(wr_worker *worker, const wr_case *test_case) {
  if (test_case->language != WR_LANGUAGE(HLSL) || worker->is_warm ||
      worker->settings.toolchain_prefix || *test_case->compiler)
    return;
  WR_SCOPED_ARENA(arena);
  wr_tool_request request = {WR_TOOL_COMPILER, WR_DEFAULT_TARGET_ENV, .is_hlsl = true,
                             .source = wr_string_as_bytes("void main() {}")};
  wr_toolchain_run(&arena, &(wr_toolchain){0}, &request);
  worker->is_warm = true;
  stop(worker);
}

void wr_worker_submit(wr_worker *worker, const wr_case *test_case, bool stepwise) {
  warm_up(worker, test_case);
  worker->submitted = test_case;
  if (!worker->process && !start(worker)) {
    worker->start_error = errno;
    return;
  }
  worker->shared->stepwise = stepwise;
  // If the worker is gone, collecting will tell.
  wr_channel_send(worker->socket, &test_case->base);
}

static wr_verdict *own_error(wr_arena *arena, const wr_death *death) {
  wr_verdict *verdict = wr_death_verdict(arena, death, "wringer");
  wr_verdict *error = wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR),
                                        "wringer itself failed: %s", verdict->reason);
  error->log =
      wr_arena_format(arena, "%s%s\n", verdict->log, wr_strings_join(arena, death->frames, "\n"));
  return error;
}

static wr_verdict *blame_tool(wr_arena *arena, const wr_death *death,
                              const wr_judge_activity *activity) {
  wr_verdict *verdict = wr_death_verdict(arena, death, wr_tool_culprit(activity->tool.tool));
  wr_bytes packed = {activity->suspect, WR_MIN(activity->suspect_size, sizeof activity->suspect)};
  const wr_verdict *suspect =
      packed.size ? wr_message_unpack(arena, &wringer__verdict__descriptor, packed) : NULL;
  if (!suspect) return verdict;
  verdict->passes = suspect->passes;
  verdict->n_passes = wr_death_passes_run(death, WR_FIELD_STRINGS(suspect, passes));
  if (verdict->n_passes < suspect->n_passes) {
    wr_verdict_blame(arena, verdict, wr_pass_name(arena, verdict->passes[verdict->n_passes - 1]));
    return verdict;
  }
  if (activity->tool.tool == WR_TOOL_OPTIMIZER) wr_verdict_blame(arena, verdict, suspect->culprit);
  verdict->before = suspect->before;
  return verdict;
}

static wr_verdict *explain_death(wr_arena *arena, wr_worker *worker) {
  int status = stop(worker);
  const wr_last_moment *moment = &worker->shared->last_moment;
  const wr_judge_activity *activity = &worker->shared->activity;
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : moment->signal;
  if (!moment->kind && (signal == SIGKILL || signal == SIGTERM))
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR),
                             "the worker process was killed from outside");
  wr_death death = {moment->kind ? moment->kind : WR_KIND(CRASH),
                    signal,
                    moment->stack_overflow,
                    moment->wild_access,
                    wr_symbols_frames(arena, &worker->symbols, moment->frames, moment->frame_count,
                                      activity->tool.inside_tool),
                    (const char *)wr_file_read_whole(arena, worker->log).data};
  if (!activity->tool.inside_tool) return own_error(arena, &death);
  return blame_tool(arena, &death, activity);
}

wr_verdict *wr_worker_collect(wr_arena *arena, wr_worker *worker) {
  if (!worker->process)
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR), "cannot start a worker process: %s",
                             strerror(worker->start_error));
  wr_verdict *verdict = wr_channel_receive(arena, worker->socket, &wringer__verdict__descriptor);
  if (verdict && worker->shared->wants_restart) stop(worker);
  if (verdict) return verdict;

  verdict = explain_death(arena, worker);
  const shared_state *shared = worker->shared;
  bool needs_blame =
      shared->activity.suspect_size && !shared->activity.blame_is_exact && !shared->stepwise;
  if (!wr_verdict_is_finding(verdict) || !needs_blame) return verdict;
  wr_worker_submit(worker, worker->submitted, true);
  wr_verdict *blamed = wr_worker_collect(arena, worker);
  return wr_stepwise_verdict_stands(blamed) ? blamed : verdict;
}

wr_verdict *wr_worker_judge(wr_arena *arena, wr_worker *worker, const wr_case *test_case) {
  wr_worker_submit(worker, test_case, false);
  return wr_worker_collect(arena, worker);
}

wr_verdict *wr_judge_safely(wr_arena *arena, const wr_worker_settings *settings,
                            const wr_case *test_case) {
  wr_worker *worker = wr_worker_create(settings);
  wr_verdict *verdict = wr_worker_judge(arena, worker, test_case);
  wr_worker_destroy(worker);
  return verdict;
}

wr_toolchain wr_worker_toolchain(const wr_worker_settings *settings) {
  wr_worker_settings filled = with_defaults(*settings);
  return (wr_toolchain){
      filled.toolchain_prefix, .isolated = true, {filled.timeout_seconds, filled.memory_limit_mib}};
}

wr_worker_settings wr_worker_impatient(const wr_worker_settings *settings) {
  wr_worker_settings impatient = with_defaults(*settings);
#ifdef WRINGER_COVERAGE
  // Instrumented tools need a second merely to set themselves up.
  impatient.timeout_seconds /= 2;
#else
  impatient.timeout_seconds /= 10;
#endif
  return impatient;
}
