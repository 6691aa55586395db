#include "core/tools/described/failure.h"

#include <ctype.h>

#include "core/base/file.h"
#include "core/base/text.h"

// How far out the first caller in another file may be, and still be part of the cause.
enum { NEAR_FRAMES = 6 };

// As in "E5005: ".
static bool starts_with_error_code(const char *text) {
  return *text == 'E' && isdigit((unsigned char)text[1]) &&
         text[1 + strspn(text + 1, "0123456789")] == ':';
}

// Past "FILE:LINE:COLUMN: ", if the line starts so.
static const char *after_place(const char *line) {
  const char *numbers = line + strcspn(line, ": ");
  size_t length = strspn(numbers, ":0123456789");
  return length > 2 && numbers[length] == ' ' ? numbers + length + 1 : line;
}

const char *wr_command_cause(wr_arena *arena, const char *complaint) {
  // Digits within words go too, or float2x2 and float3x3 would be two causes.
  const char *cause =
      wr_verdict_generalize(arena, after_place(complaint + strspn(complaint, " \t")));
  wr_text text = {.arena = arena};
  for (; *cause; cause++) {
    if (!isdigit((unsigned char)*cause))
      wr_text_append_span(&text, cause, 1);
    else if (!isdigit((unsigned char)cause[1]))
      wr_text_append(&text, "#");
  }
  return wr_text_string(&text);
}

const char *wr_command_line_with(wr_arena *arena, const char *log, wr_strings phrases) {
  WR_FOREACH(phrase, &phrases) {
    const char *place = strstr(log, *phrase);
    if (!place) continue;
    while (place > log && place[-1] != '\n') place--;
    return wr_string_first_line(arena, place);
  }
  return NULL;
}

const char *wr_command_complaint(wr_arena *arena, const char *log) {
  wr_strings lines = wr_string_split(arena, log, "\r\n");
  WR_FOREACH(line, &lines) {
    if (strcasestr(*line, "error") || starts_with_error_code(after_place(*line))) return *line;
  }
  return lines.count ? lines.items[lines.count - 1] : "it gives no reason";
}

// A library such as LLVM dies of its caller's mistake.
static size_t caller_in_other_file(const wr_stack *stack) {
  for (size_t i = 1; stack && i < WR_MIN(stack->count, NEAR_FRAMES); i++) {
    if (strcmp(stack->frames[i].file, stack->frames[0].file)) return i;
  }
  return 0;
}

static const char *without_paths(wr_arena *arena, const char *line) {
  wr_strings words = wr_string_split(arena, line, " \t");
  WR_FOREACH(word, &words) {
    if (strchr(*word, '/') && (*word)[1]) *word = "#";
  }
  return wr_strings_join(arena, words, " ");
}

// Rust says "thread 'main' panicked at FILE:LINE:COLUMN:", and the cause on the next line.
static const char *panic_in(wr_arena *arena, const char *log) {
  const char *place = strstr(log, "panicked at "), *cause = place ? strchr(place, '\n') : NULL;
  if (!cause) return NULL;
  place += strlen("panicked at ");
  const char *file = wr_path_name(wr_arena_substring(arena, place, strcspn(place, ":\n")));
  return wr_arena_format(arena, "panic in %s: %s", file, wr_string_first_line(arena, cause + 1));
}

static const char *last_words(wr_arena *arena, const wr_tool_result *result) {
  // These come from one place for many causes, so they say more than the stack does.
  wr_strings markers = WR_STRINGS("LLVM ERROR: ", "what(): ", "internal compiler error");
  WR_FOREACH(marker, &markers) {
    const char *place = strcasestr(result->log, *marker);
    const char *line = place ? wr_string_first_line(arena, place) : "";
    if (strlen(line) > strlen(*marker) + strlen(": ")) return line;
  }
  const char *panic = panic_in(arena, result->log);
  if (panic) return panic;
  bool only_exited = !result->death.signal && !result->death.stack &&
                     !strstr(result->log, "Sanitizer: ") && !strstr(result->log, "runtime error: ");
  return only_exited ? wr_command_complaint(arena, result->log) : NULL;
}

void wr_command_explain_crash(wr_arena *arena, wr_tool_result *result, const char *admission) {
  wr_death *death = &result->death;
  death->caller = caller_in_other_file(death->stack);
  const char *words =
      admission && !death->stack ? after_place(admission) : last_words(arena, result);
  if (!words) return;
  const char *status = result->exit_status > 0
                           ? wr_arena_format(arena, "exit status %d: ", result->exit_status)
                           : "";
  death->message = wr_arena_format(arena, "%s%s", status, words);
  death->complaint = wr_arena_format(arena, "%s%s", status,
                                     wr_verdict_generalize(arena, without_paths(arena, words)));
}
