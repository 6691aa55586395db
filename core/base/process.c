#include "core/base/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"

static bool thread_sleeps(const char *thread) {
  char path[300], status[256] = "";
  snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;
  bool has_status = read(file, status, sizeof status - 1) > 0;
  close(file);
  const char *end_of_name = has_status ? strrchr(status, ')') : NULL;
  return !end_of_name || !strpbrk(end_of_name, "RD");
}

// A lock that another thread holds stays locked in the child for ever, and a sanitizer's allocator
// does not guard against that. libFuzzer starts a thread just before it runs the first input.
static void wait_for_other_threads(void) {
  enum { MICROSECONDS_PER_TRY = 1000, MOST_TRIES = 2000 };
  DIR *threads = opendir("/proc/self/task");
  if (!threads) return;
  unsigned tries = 0;
  for (const struct dirent *each; (each = readdir(threads));) {
    long id = strtol(each->d_name, NULL, 10);
    while (id && id != gettid() && tries++ < MOST_TRIES && !thread_sleeps(each->d_name))
      usleep(MICROSECONDS_PER_TRY);
  }
  closedir(threads);
}

pid_t wr_process_fork(void) {
  wait_for_other_threads();
  pid_t parent = getpid();
  fflush(NULL);
  pid_t child = fork();
  if (child) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(WR_EXIT_INTERNAL);
  // Crashes are routine here, and a core file for each would fill the disk.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  return 0;
}

static void execute(const wr_command *command, int output_file, int error_file) {
  WR_SCOPED_ARENA(arena);
  setpgid(0, 0);
  signal(SIGPIPE, SIG_DFL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output_file, STDOUT_FILENO);
  dup2(error_file, STDERR_FILENO);
  WR_FOREACH(setting, &command->environment) putenv((char *)*setting);
  wr_strings arguments = {0};
  WR_APPEND(&arena, &arguments, command->arguments.items, command->arguments.count);
  WR_PUSH(&arena, &arguments, NULL);
  const char *program = arguments.items[0] ? arguments.items[0] : "";
  if (strchr(program, '/')) program = wr_path_absolute(&arena, program);
  if (command->folder && chdir(command->folder)) return;
  execvp(program, (char *const *)arguments.items);
}

pid_t wr_process_start(const wr_command *command, int output_file, int error_file,
                       wr_error *error) {
  int report[2]; // Closes on a successful exec; otherwise it carries errno.
  int cause = 0;
  pid_t child = -1;
  if (pipe2(report, O_CLOEXEC)) {
    cause = errno;
  } else {
    child = wr_process_fork();
    if (child == 0) {
      execute(command, output_file, error_file);
      _exit(write(report[1], &errno, sizeof errno) < 0 ? WR_EXIT_INTERNAL : WR_EXIT_BAD_INPUT);
    }
    if (child < 0) cause = errno;
    close(report[1]);
    while (child > 0 && read(report[0], &cause, sizeof cause) < 0 && errno == EINTR) continue;
    close(report[0]);
  }
  if (!cause) return child;
  if (child > 0) wr_process_stop(child);
  wr_error_set(error, "%s: cannot run: %s", command->arguments.items[0], strerror(cause));
  return -1;
}

int wr_process_stop(pid_t process) {
  if (process <= 0) return 0;
  kill(-process, SIGKILL);
  kill(process, SIGKILL);
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

// Leaves the child a zombie, so that its group's id cannot be reused before we kill the group.
bool wr_process_has_ended(pid_t process) {
  siginfo_t information = {0};
  return waitid(P_PID, (id_t)process, &information, WEXITED | WNOHANG | WNOWAIT) ||
         information.si_pid;
}

static bool read_some(struct pollfd *source, wr_text *text) {
  char buffer[1 << 14];
  ssize_t size = source->fd < 0 ? 0 : read(source->fd, buffer, sizeof buffer);
  if (size == 0) source->fd = -1;
  if (size <= 0 || text->count >= WR_FILE_SIZE_LIMIT) return false;
  wr_text_append_span(text, buffer, (size_t)size);
  return true;
}

size_t wr_process_resident_mib(const char *statm_path) {
  char text[128] = {0};
  int file = open(statm_path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const char *second_field = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
  close(file);
  return second_field ? strtoul(second_field, NULL, 10) * (size_t)getpagesize() >> 20 : 0;
}

static double processor_seconds_of(pid_t process) {
  clockid_t clock = 0;
  struct timespec used = {0};
  if (clock_getcpuclockid(process, &clock) || clock_gettime(clock, &used)) return 0;
  return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void check_limits(pid_t child, const wr_command *command, double elapsed,
                         wr_process_result *result) {
  enum { PATIENCE_WITH_WAITING = 10 };
  WR_SCOPED_ARENA(arena);
  wr_process_limits limits = command->limits;
  double used = WR_MAX(processor_seconds_of(child), elapsed / PATIENCE_WITH_WAITING);
  result->timed_out = (command->timeout_seconds > 0 && elapsed > command->timeout_seconds) ||
                      (limits.processor_seconds > 0 && used > limits.processor_seconds) ||
                      (command->stop && *command->stop);
  result->out_of_memory =
      limits.memory_mib && wr_process_resident_mib(wr_arena_format(&arena, "/proc/%d/statm",
                                                                   (int)child)) > limits.memory_mib;
}

// Waits for the child itself and not for its pipes, which a grandchild may hold open.
static wr_process_result collect_until_end(pid_t child, const wr_command *command,
                                           const int pipes[2], wr_text texts[2]) {
  int ending = (int)syscall(SYS_pidfd_open, child, 0);
  struct pollfd sources[3] = {{pipes[0], POLLIN, 0}, {pipes[1], POLLIN, 0}, {ending, POLLIN, 0}};
  wr_process_result result = {0};
  for (double start = wr_clock_seconds(); !result.timed_out && !result.out_of_memory;) {
    poll(sources, 3, ending >= 0 ? 50 : 1);
    if (wr_process_has_ended(child)) break;
    for (int i = 0; i < 2; i++) read_some(&sources[i], &texts[i]);
    check_limits(child, command, wr_clock_seconds() - start, &result);
  }
  int status = wr_process_stop(child);
  for (int i = 0; i < 2; i++) {
    while (read_some(&sources[i], &texts[i])) continue;
  }
  if (ending >= 0) close(ending);
  result.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.was_cramped = wr_process_is_cramped(command->limits);
  return result;
}

wr_process_result wr_process_await(pid_t process, wr_process_limits limits) {
  wr_text no_texts[2] = {{0}};
  return collect_until_end(process, &(wr_command){.limits = limits}, (const int[]){-1, -1},
                           no_texts);
}

static bool supervise(wr_arena *arena, const wr_command *command, const int output[2],
                      const int errors[2], wr_process_result *result, wr_error *error) {
  pid_t child = wr_process_start(command, output[1], errors[1], error);
  if (child < 0) return false;
  const int pipes[2] = {output[0], errors[0]};
  wr_text texts[2] = {{.arena = arena}, {.arena = arena}};
  for (int i = 0; i < 2; i++) fcntl(pipes[i], F_SETFL, O_NONBLOCK);
  *result = collect_until_end(child, command, pipes, texts);
  result->output = wr_text_string(&texts[0]);
  result->errors = wr_text_string(&texts[1]);
  return true;
}

bool wr_process_run(wr_arena *arena, const wr_command *command, wr_process_result *result,
                    wr_error *error) {
  int pipes[4] = {-1, -1, -1, -1};
  bool started = pipe2(pipes, O_CLOEXEC) || pipe2(pipes + 2, O_CLOEXEC)
                     ? WR_FAIL(error, "cannot create a pipe: %s", strerror(errno))
                     : supervise(arena, command, pipes, pipes + 2, result, error);
  for (size_t i = 0; i < WR_COUNT_OF(pipes); i++) {
    if (pipes[i] >= 0) close(pipes[i]);
  }
  return started;
}

const char *wr_process_find_program(wr_arena *arena, const char *name) {
  const char *search_path = getenv("PATH");
  wr_strings folders = wr_string_split(arena, search_path ? search_path : "/usr/bin:/bin", ":");
  WR_FOREACH(folder, &folders) {
    const char *path = wr_path_join(arena, *folder, name);
    if (wr_file_exists(path) && !access(path, X_OK)) return path;
  }
  return NULL;
}

const char *wr_process_own_folder(wr_arena *arena) {
  char path[PATH_MAX] = {0};
  return readlink("/proc/self/exe", path, sizeof path - 1) < 0 ? "." : wr_path_folder(arena, path);
}

const char *wr_process_signal_name(wr_arena *arena, int signal) {
  static const char *const names[] = {
      [SIGILL] = "SIGILL",   [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",
      [SIGFPE] = "SIGFPE",   [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE",
      [SIGTERM] = "SIGTERM", [SIGINT] = "SIGINT"};
  if ((size_t)signal < WR_COUNT_OF(names) && names[signal]) return names[signal];
  return wr_arena_format(arena, "signal %d", signal);
}

bool wr_process_is_cramped(wr_process_limits limits) {
  // Libraries, stacks and the allocator's reserves take addresses that are never resident.
  enum { UNUSED_ADDRESSES_MIB = 512 };
  struct rlimit addresses, data;
  if (getrlimit(RLIMIT_AS, &addresses) || getrlimit(RLIMIT_DATA, &data)) return false;
  return WR_MIN(addresses.rlim_cur, data.rlim_cur) >> 20 <
         (rlim_t)limits.memory_mib + UNUSED_ADDRESSES_MIB;
}

unsigned wr_process_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
}
