#include "reducer/command/crash.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/sandbox/tracer.h"
#include "core/tools/described/failure.h"

enum { SHELL_SIGNAL_BASE = 128 };

// The stream that holds a report, or NULL. A script may have joined the two.
static const char *report_of(const wr_process_result *result) {
  wr_strings markers = WR_STRINGS("Sanitizer: ", "ERROR: libFuzzer", ": runtime error: ");
  WR_FOREACH(marker, &markers) {
    if (strstr(result->errors, *marker)) return result->errors;
    if (strstr(result->output, *marker)) return result->output;
  }
  return NULL;
}

int wr_crash_signal_of(const wr_process_result *result) {
  int relayed = result->exit_status - SHELL_SIGNAL_BASE;
  if (result->timed_out) return 0;
  if (result->signal) return result->signal;
  if (relayed > 0 && relayed < SIGRTMIN) return relayed;
  return report_of(result) ? SIGABRT : 0;
}

// The tracer sees only signals, so a sanitizer has to raise one.
static void add_sanitizer_options(wr_arena *arena, wr_strings *settings) {
  wr_strings variables =
      WR_STRINGS("ASAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS");
  WR_FOREACH(variable, &variables) {
    const char *given = getenv(*variable);
    WR_PUSH(arena, settings,
            wr_arena_format(arena,
                            "%s=%s:abort_on_error=1:halt_on_error=1:symbolize=0:detect_leaks=0",
                            *variable, given ? given : ""));
  }
}

// The frames that report an error are the same for all errors.
static const wr_stack *without_reporting(wr_arena *arena, const wr_stack *stack) {
  wr_strings runtimes = WR_STRINGS("__sanitizer", "__asan", "__msan", "__tsan", "__ubsan",
                                   "__interceptor", "libasan.", "libtsan.", "libubsan.");
  size_t first = 0;
  for (size_t i = 0; i < stack->count; i++) {
    WR_FOREACH(runtime, &runtimes) {
      if (wr_string_starts_with(stack->frames[i].name, *runtime) ||
          wr_string_starts_with(stack->frames[i].file, *runtime))
        first = i + 1;
    }
  }
  wr_stack *rest = wr_arena_copy(arena, stack, sizeof *stack);
  rest->count -= first;
  memcpy(rest->frames, stack->frames + first, rest->count * sizeof *rest->frames);
  return rest;
}

static const wr_stack *trace(wr_arena *arena, const wr_command *command) {
  wr_command traced = {.folder = command->folder ? command->folder : ".",
                       .limits.processor_seconds = command->timeout_seconds};
  // The tracer passes on no environment, and needs the program's path.
  WR_PUSH(arena, &traced.arguments, "/usr/bin/env");
  WR_APPEND(arena, &traced.arguments, command->environment.items, command->environment.count);
  add_sanitizer_options(arena, &traced.arguments);
  const char *name = command->arguments.items[0];
  WR_PUSH(arena, &traced.arguments, strchr(name, '/') ? wr_path_absolute(arena, name) : name);
  WR_APPEND(arena, &traced.arguments, command->arguments.items + 1, command->arguments.count - 1);
  const wr_stack *stack = wr_command_trace(arena, &traced);
  return stack ? without_reporting(arena, stack) : NULL;
}

const char *wr_crash_describe(wr_arena *arena, const wr_command *command,
                              const wr_process_result *result) {
  const char *report = report_of(result);
  wr_tool_result crash = {.log = report ? report : result->errors,
                          .death = {wr_crash_signal_of(result), trace(arena, command)}};
  wr_command_explain_crash(arena, &crash, NULL);
  const wr_symptom *symptom =
      wr_death_verdict(arena, WR_ENDING(CRASHED), &crash.death, crash.log)->symptom;
  const char *detail = wr_symptom_detail(arena, symptom);
  if (!symptom->n_frames) return *detail ? detail : wr_kind_name(arena, symptom->kind);
  return wr_arena_format(arena, "%s in %s",
                         wr_process_signal_name(arena, crash.death.stack->signal), detail);
}
