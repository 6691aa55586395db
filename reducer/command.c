// Each run belongs to a supervisor: a child of ours that outlives us just long enough to clean up.
#include "reducer/command.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/judge/judge.h"

enum { SHELL_SIGNAL_BASE = 128, QUOTED_OUTPUT = 300 };

static volatile sig_atomic_t cancelled; // Only ever set in a supervisor.

static void note_cancellation(int signal) { cancelled = signal; }

static wr_strings fill_in_path(wr_arena *arena, wr_strings arguments, const char *path) {
  wr_strings filled = {0};
  bool placed = false;
  WR_FOREACH(argument, &arguments) {
    wr_text text = {.arena = arena};
    const char *rest = *argument;
    for (const char *mark; (mark = strstr(rest, "{}")); rest = mark + 2, placed = true)
      wr_text_format(&text, "%.*s%s", (int)(mark - rest), rest, path);
    wr_text_append(&text, rest);
    WR_PUSH(arena, &filled, wr_text_string(&text));
  }
  if (!placed) WR_PUSH(arena, &filled, path);
  return filled;
}

// A shell passes its child's signal on as a status, and a sanitizer exits after its report.
static int crash_signal_of(const wr_process_result *result) {
  int relayed = result->exit_status - SHELL_SIGNAL_BASE;
  if (result->timed_out) return 0;
  if (result->signal) return result->signal;
  if (relayed > 0 && relayed < SIGRTMIN) return relayed;
  return result->exit_status && strstr(result->errors, "Sanitizer: ") ? SIGABRT : 0;
}

static bool printed(const char *pattern, const wr_process_result *result) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE)) return false;
  bool found = !regexec(&compiled, result->output, 0, NULL, 0) ||
               !regexec(&compiled, result->errors, 0, NULL, 0);
  regfree(&compiled);
  return found;
}

static bool is_interesting(const wr_command_test *test, const wr_process_result *result) {
  int signal = crash_signal_of(result);
  if (result->timed_out) return false;
  if (test->wants_crash && (!signal || (test->crash_signal && signal != test->crash_signal)))
    return false;
  if (test->pattern && !printed(test->pattern, result)) return false;
  if (test->wants_status) return result->exit_status == test->exit_status;
  return test->wants_crash || test->pattern || result->exit_status == 0;
}

static const char *describe_ending(wr_arena *arena, const wr_process_result *result) {
  const char *said = *result->errors ? result->errors : result->output;
  size_t length = strlen(said);
  while (length && said[length - 1] == '\n') length--;
  size_t shown = WR_MIN(length, QUOTED_OUTPUT);
  const char *how =
      result->timed_out ? "ran out of time"
      : result->signal
          ? wr_arena_format(arena, "died of %s", wr_process_signal_name(arena, result->signal))
          : wr_arena_format(arena, "exited with %d", result->exit_status);
  return wr_arena_format(arena, "%s%s%.*s", how, shown ? ", and printed: " : "", (int)shown,
                         said + length - shown);
}

static bool run_in_folder(wr_arena *arena, const wr_command_test *test, const wr_case *candidate,
                          const char *folder, wr_process_result *result, wr_error *error) {
  const char *path = wr_path_join(arena, folder, test->file_name);
  wr_command command = {.arguments = fill_in_path(arena, test->arguments, path),
                        .environment = WR_STRINGS(wr_arena_format(arena, "TMPDIR=%s", folder)),
                        .folder = test->needs_our_folder ? NULL : folder,
                        .timeout_seconds = test->timeout_seconds,
                        .stop = &cancelled};
  return wr_file_write(path, wr_case_shader(candidate), error) &&
         wr_process_run(arena, &command, result, error);
}

static pid_t parent_of(wr_arena *arena, const char *process_folder) {
  char line[512] = {0};
  FILE *file = fopen(wr_path_join(arena, process_folder, "stat"), "re");
  if (!file) return 0;
  size_t size = fread(line, 1, sizeof line - 1, file);
  fclose(file);
  // The line is "PID (NAME) STATE PARENT ...", and a name may hold anything.
  const char *name_end = strrchr(line, ')');
  return name_end && name_end + 4 < line + size ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

// As a subreaper we inherit even the descendants that left the command's process group.
static void end_orphans(void) {
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
    if (ended) continue;
    WR_SCOPED_ARENA(arena);
    wr_strings entries = {0};
    if (!wr_folder_list(&arena, "/proc", &entries, NULL)) return;
    WR_FOREACH(entry, &entries) {
      uint64_t id = 0;
      if (wr_string_to_number(wr_path_name(*entry), &id) && parent_of(&arena, *entry) == getpid())
        wr_process_stop((pid_t)id);
    }
  }
}

static bool passes_validation(wr_arena *arena, const wr_command_test *test,
                              const wr_case *candidate) {
  if (!test->validates) return true;
  wr_tool_request request = wr_case_tool_request(candidate, &wr_validator);
  request.target_env = test->target_env;
  return wr_toolchain_run(arena, &(wr_toolchain){0}, &request).status == WR_ENDING(SUCCEEDED);
}

static void outlive_parent(void) {
  struct sigaction action = {.sa_handler = note_cancellation};
  sigaction(SIGTERM, &action, NULL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setpgid(0, 0);
}

static _Noreturn void supervise(const wr_command_test *test, const wr_case *candidate,
                                wr_command_report *report) {
  wr_arena arena = {0};
  signal(SIGTERM, SIG_DFL);
  if (!passes_validation(&arena, test, candidate)) _exit(1);
  outlive_parent();
  wr_error error = {0};
  wr_process_result result = {0};
  const char *folder = wr_folder_create_temporary(&arena, &error);
  report->started = folder && run_in_folder(&arena, test, candidate,
                                            wr_path_absolute(&arena, folder), &result, &error);
  end_orphans();
  if (folder) wr_folder_remove(folder);
  if (report->started) {
    report->interesting = is_interesting(test, &result);
    report->timed_out = result.timed_out;
    report->crash_signal = crash_signal_of(&result);
  }
  snprintf(report->ending, sizeof report->ending, "%s",
           report->started ? describe_ending(&arena, &result) : error.message);
  _exit(report->interesting ? 0 : 1);
}

static pid_t start(const wr_command_test *test, const wr_case *candidate,
                   wr_command_report *report) {
  pid_t supervisor = wr_process_fork();
  if (supervisor == 0) supervise(test, candidate, report);
  return supervisor;
}

pid_t wr_command_test_start(const wr_command_test *test, const wr_case *candidate) {
  return start(test, candidate, &(wr_command_report){0});
}

bool wr_command_test_finish(pid_t run, const volatile sig_atomic_t *stop) {
  int status = 1;
  while (run > 0) {
    if (stop && *stop) kill(run, SIGTERM);
    if (waitpid(run, &status, 0) >= 0 || errno != EINTR) break;
  }
  return status == 0;
}

void wr_command_test_cancel(pid_t run) { wr_command_test_finish(run, &(sig_atomic_t){1}); }

wr_command_report wr_command_test_run(const wr_command_test *test, const wr_case *candidate) {
  wr_command_report report = {.ending = "no process could be started for it"};
  wr_command_report *shared =
      mmap(NULL, sizeof report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return report;
  *shared = report;
  wr_command_test_finish(start(test, candidate, shared), NULL);
  report = *shared;
  munmap(shared, sizeof report);
  return report;
}
