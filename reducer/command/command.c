// Each run belongs to a supervisor: a child of ours that outlives us just long enough to clean up.
#include "reducer/command/command.h"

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
#include "core/tools/stock.h"
#include "reducer/command/crash.h"

enum { QUOTED_OUTPUT = 300, SECONDS_FOR_OWN_CHECKS = 120 };

static volatile sig_atomic_t cancelled; // Only ever set in a supervisor.

static void note_cancellation(int signal) { cancelled = signal; }

wr_strings wr_command_line(wr_arena *arena, wr_strings arguments, const char *path) {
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

static bool printed(const char *pattern, const wr_process_result *result) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE)) return false;
  bool found = !regexec(&compiled, result->output, 0, NULL, 0) ||
               !regexec(&compiled, result->errors, 0, NULL, 0);
  regfree(&compiled);
  return found;
}

static bool ends_as_wanted(const wr_command_test *test, const wr_process_result *result) {
  if (result->timed_out || (test->wants_crash && !wr_crash_signal_of(result))) return false;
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

static void check_crash(wr_arena *arena, const wr_command_test *test, const wr_command *command,
                        const wr_process_result *result, wr_command_report *report) {
  bool needs_stack = test->crash || !test->crash_signal;
  snprintf(report->crash, sizeof report->crash, "%s",
           needs_stack ? wr_crash_describe(arena, command, result)
                       : wr_process_signal_name(arena, report->crash_signal));
  report->crashes_elsewhere = (test->crash_signal && report->crash_signal != test->crash_signal) ||
                              (test->crash && strcmp(report->crash, test->crash));
  report->interesting = !report->crashes_elsewhere;
}

// Returns the shader's path. What source includes goes where it finds it.
static const char *write_files(wr_arena *arena, const wr_command_test *test,
                               const wr_case *candidate, const char *folder, wr_error *error) {
  wr_tool_request request = wr_case_tool_request(candidate, &wr_given_tool);
  wr_tool_files files = wr_request_files(arena, &request);
  if (candidate->language == WR_LANGUAGE(SPIRV)) files.count = 1;
  files.items[0].data = wr_case_shader(candidate);
  const char *path = NULL;
  for (size_t i = files.count; i--;) {
    path = wr_path_join(arena, folder, files.items[i].name);
    const char *home = wr_path_folder(arena, path);
    if (!i) path = wr_path_join(arena, home, test->file_name);
    if (!wr_folder_create(home, error) || !wr_file_write(path, files.items[i].data, error))
      return NULL;
  }
  return path;
}

static bool run_in_folder(wr_arena *arena, const wr_command_test *test, const wr_case *candidate,
                          const char *folder, wr_command_report *report, wr_error *error) {
  const char *path = write_files(arena, test, candidate, folder, error);
  if (!path) return false;
  wr_command command = {.arguments = wr_command_line(arena, test->arguments, path),
                        .environment = WR_STRINGS(wr_arena_format(arena, "TMPDIR=%s", folder)),
                        .folder = test->needs_our_folder ? NULL : folder,
                        .timeout_seconds = test->timeout_seconds,
                        .stop = &cancelled};
  wr_process_result result;
  if (!wr_process_run(arena, &command, &result, error)) return false;
  *report = (wr_command_report){true, ends_as_wanted(test, &result), result.timed_out,
                                .crash_signal = wr_crash_signal_of(&result)};
  snprintf(report->ending, sizeof report->ending, "%s", describe_ending(arena, &result));
  if (report->interesting && test->wants_crash) check_crash(arena, test, &command, &result, report);
  return true;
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

static bool run_once(const wr_command_test *test, const wr_case *candidate,
                     wr_command_report *report) {
  WR_SCOPED_ARENA(arena);
  wr_error error = {0};
  *report = (wr_command_report){0};
  const char *folder = wr_folder_create_temporary(&arena, &error);
  if (!folder ||
      !run_in_folder(&arena, test, candidate, wr_path_absolute(&arena, folder), report, &error))
    snprintf(report->ending, sizeof report->ending, "%.500s", error.message);
  end_orphans();
  if (folder) wr_folder_remove(folder);
  return report->interesting;
}

static bool run_with_retries(const wr_command_test *test, const wr_case *candidate,
                             wr_command_report *report) {
  for (unsigned left = test->retries; !run_once(test, candidate, report); left--) {
    if (!left || cancelled || report->timed_out) return false;
  }
  return true;
}

static _Noreturn void supervise(const wr_command_test *test, const wr_definedness *definedness,
                                const wr_case *candidate, wr_command_report *report) {
  wr_arena arena = {0};
  signal(SIGTERM, SIG_DFL);
  alarm(SECONDS_FOR_OWN_CHECKS);
  if (!passes_validation(&arena, test, candidate) ||
      (definedness && !wr_definedness_holds(definedness, candidate)))
    _exit(WR_EXIT_OK);
  alarm(0);
  outlive_parent();
  wr_command_report last;
  for (unsigned left = test->repeats; run_with_retries(test, candidate, &last) && left;) left--;
  *report = last;
  _exit(WR_EXIT_OK);
}

wr_command_run wr_command_start(const wr_command_test *test, const wr_definedness *definedness,
                                const wr_case *candidate) {
  wr_command_report *report =
      mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (report == MAP_FAILED) return (wr_command_run){0};
  pid_t supervisor = wr_process_fork();
  if (supervisor == 0) supervise(test, definedness, candidate, report);
  return (wr_command_run){supervisor, report};
}

wr_command_report wr_command_finish(wr_command_run run, const volatile sig_atomic_t *stop) {
  while (run.supervisor > 0) {
    if (stop && *stop) kill(run.supervisor, SIGTERM);
    if (waitpid(run.supervisor, NULL, 0) >= 0 || errno != EINTR) break;
  }
  wr_command_report report = {.ending = "no process could be started for it"};
  if (run.supervisor > 0) report = *run.report;
  if (run.report) munmap(run.report, sizeof report);
  return report;
}
