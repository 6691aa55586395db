#include "core/sandbox/sandbox.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/case/channel.h"
#include "core/sandbox/watchdog.h"

typedef struct {
  wr_last_moment last_moment;
  bool wants_restart;
  wr_activity activity;
} shared_state;

struct wr_sandbox {
  wr_sandbox_job job;
  wr_process_limits limits;
  shared_state *shared;
  wr_symbols symbols;
  pid_t process; // 0 while there is none.
  int socket, log, start_error;
};

static bool serve_one(const wr_sandbox *sandbox, int socket) {
  WR_SCOPED_ARENA(arena);
  const void *request = wr_channel_receive(&arena, socket, sandbox->job.request_type);
  if (!request) return false;
  shared_state *shared = sandbox->shared;
  shared->activity.call_count++;
  if (lseek(STDERR_FILENO, 0, SEEK_CUR) > 0 && !ftruncate(STDERR_FILENO, 0))
    lseek(STDERR_FILENO, 0, SEEK_SET);
  const void *answer =
      sandbox->job.answer(&arena, &shared->activity, request, sandbox->job.context);
  shared->wants_restart = wr_watchdog_memory_is_tight();
  return wr_channel_send(socket, answer);
}

static _Noreturn void serve(const wr_sandbox *sandbox, int socket) {
  // Out of the terminal's reach, or Ctrl-C would look like a crash.
  setpgid(0, 0);
  signal(SIGTERM, SIG_DFL);
  dup2(sandbox->log, STDOUT_FILENO);
  dup2(sandbox->log, STDERR_FILENO);
  wr_watchdog_start(&(wr_watchdog_settings){
      &sandbox->shared->activity, &sandbox->shared->last_moment, sandbox->limits, &sandbox->job});
  while (serve_one(sandbox, socket)) continue;
  _exit(WR_EXIT_OK);
}

static bool start(wr_sandbox *sandbox) {
  int sockets[2];
  if (!sandbox->shared || sandbox->log < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
    return false;
  memset(sandbox->shared, 0, offsetof(shared_state, activity.note));
  pid_t process = wr_process_fork();
  if (process == 0) {
    close(sockets[0]);
    serve(sandbox, sockets[1]);
  }
  close(sockets[1]);
  if (process < 0) close(sockets[0]);
  sandbox->process = WR_MAX(process, 0);
  sandbox->socket = sockets[0];
  return process > 0;
}

static int stop(wr_sandbox *sandbox) {
  if (!sandbox->process) return 0;
  int status = wr_process_stop(sandbox->process);
  close(sandbox->socket);
  sandbox->process = 0;
  return status;
}

wr_process_limits wr_sandbox_limits(wr_process_limits limits) {
  if (limits.processor_seconds <= 0) limits.processor_seconds = WR_DEFAULT_TIMEOUT_SECONDS;
  if (!limits.memory_mib) limits.memory_mib = WR_DEFAULT_MEMORY_LIMIT_MIB;
  return limits;
}

wr_sandbox *wr_sandbox_create(wr_sandbox_job job, wr_process_limits limits) {
  wr_sandbox *sandbox = malloc(sizeof *sandbox);
  if (!sandbox) _exit(WR_EXIT_INTERNAL);
  void *shared =
      mmap(NULL, sizeof(shared_state), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  *sandbox = (wr_sandbox){job, wr_sandbox_limits(limits), shared == MAP_FAILED ? NULL : shared,
                          .log = memfd_create("wringer-sandbox-log", MFD_CLOEXEC)};
  return sandbox;
}

void wr_sandbox_destroy(wr_sandbox *sandbox) {
  stop(sandbox);
  if (sandbox->shared) munmap(sandbox->shared, sizeof(shared_state));
  close(sandbox->log);
  wr_symbols_release(&sandbox->symbols);
  free(sandbox);
}

void wr_sandbox_restart(wr_sandbox *sandbox) { stop(sandbox); }

void wr_sandbox_send(wr_sandbox *sandbox, const ProtobufCMessage *request) {
  // If the child is gone, receiving will tell.
  if (sandbox->process || start(sandbox))
    wr_channel_send(sandbox->socket, request);
  else
    sandbox->start_error = sandbox->shared ? errno : ENOMEM;
}

int wr_sandbox_socket(const wr_sandbox *sandbox) { return sandbox->process ? sandbox->socket : -1; }

static wr_sandbox_reply explain_death(wr_arena *arena, wr_sandbox *sandbox) {
  int status = stop(sandbox), signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const shared_state *shared = sandbox->shared;
  wr_ending ending = shared->last_moment.ending;
  if (ending == WR_ENDING(SUCCEEDED))
    ending = signal == SIGKILL || signal == SIGTERM ? WR_ENDING(KILLED) : WR_ENDING(CRASHED);
  const char *log = (const char *)wr_file_read_whole(arena, sandbox->log).data;
  if (ending == WR_ENDING(CRASHED) && wr_process_is_cramped(sandbox->limits) &&
      (shared->last_moment.had_no_room || wr_log_tells_of_no_memory(log)))
    return (wr_sandbox_reply){NULL, WR_ENDING(UNAVAILABLE), .log = WR_NO_ROOM,
                              .activity = &shared->activity};
  if (!sandbox->symbols.image) sandbox->symbols = wr_symbols_open(getpid());
  wr_stack *stack = WR_NEW(arena, wr_stack);
  wr_stack_collect(&sandbox->symbols, &shared->last_moment, shared->activity.namespaces, stack);
  return (wr_sandbox_reply){NULL, ending, {signal, stack}, log, &shared->activity};
}

wr_sandbox_reply wr_sandbox_receive(wr_arena *arena, wr_sandbox *sandbox) {
  if (!sandbox->process)
    return (wr_sandbox_reply){
        .ending = WR_ENDING(UNAVAILABLE),
        .log = sandbox->start_error == ENOMEM ? WR_NO_ROOM : strerror(sandbox->start_error)};
  void *answer = wr_channel_receive(arena, sandbox->socket, sandbox->job.answer_type);
  if (!answer) return explain_death(arena, sandbox);
  if (sandbox->shared->wants_restart) stop(sandbox);
  return (wr_sandbox_reply){answer, .log = ""};
}
