#include "core/case/verdict.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/case/message.h"

enum { LONGEST_COMPLAINT = 160 };

static wr_verdict *create(wr_arena *arena, wr_outcome outcome, const char *format, va_list values) {
  wr_verdict *verdict = wr_message_create(arena, &wringer__verdict__descriptor);
  verdict->symptom = wr_message_create(arena, &wringer__symptom__descriptor);
  verdict->outcome = outcome;
  verdict->reason = wr_arena_format_list(arena, format, values);
  return verdict;
}

wr_verdict *wr_verdict_create(wr_arena *arena, wr_outcome outcome, const char *reason_format, ...) {
  va_list values;
  va_start(values, reason_format);
  wr_verdict *verdict = create(arena, outcome, reason_format, values);
  va_end(values);
  return verdict;
}

wr_verdict *wr_verdict_inconclusive(wr_arena *arena, wr_doubt doubt, const char *reason_format,
                                    ...) {
  va_list values;
  va_start(values, reason_format);
  wr_verdict *verdict = create(arena, WR_OUTCOME(INCONCLUSIVE), reason_format, values);
  va_end(values);
  verdict->doubt = doubt;
  return verdict;
}

wr_verdict *wr_verdict_finding(wr_arena *arena, wr_kind kind, const char *complaint,
                               const char *reason) {
  wr_verdict *verdict = wr_verdict_create(arena, WR_OUTCOME(FINDING), "%s", reason);
  verdict->symptom->kind = kind;
  verdict->symptom->complaint = wr_arena_string(arena, complaint);
  return verdict;
}

wr_witness *wr_witness_create(wr_arena *arena) {
  return wr_message_create(arena, &wringer__witness__descriptor);
}

wr_exit_status wr_verdict_exit_status(const wr_verdict *verdict) {
  switch (verdict->outcome) {
  case WR_OUTCOME(OK): return WR_EXIT_OK;
  case WR_OUTCOME(FINDING): return WR_EXIT_FINDING;
  case WR_OUTCOME(BAD_INPUT): return WR_EXIT_BAD_INPUT;
  case WR_OUTCOME(INCONCLUSIVE): return WR_EXIT_INCONCLUSIVE;
  default: return WR_EXIT_INTERNAL;
  }
}

const char *wr_outcome_name(wr_arena *arena, wr_outcome outcome) {
  return wr_message_enum_name(arena, &wringer__verdict__outcome__descriptor, outcome);
}

// The length of a number, of an id such as `12[%name]` or `%name`, or of quoted text; else 0.
static size_t variable_part_length(const char *start, bool at_word_start) {
  const char *c = start;
  if (!at_word_start) return 0;
  if (*c == '\'' || *c == '"') {
    const char *closing = strchr(c + 1, *c);
    return closing ? (size_t)(closing + 1 - start) : 0;
  }
  // One fault draws the same complaint about any sort of type.
  bool is_type = wr_string_starts_with(c, "OpType") ||
                 (wr_string_starts_with(c, "Type") && isupper((unsigned char)c[4]));
  if (*c != '%' && !isdigit((unsigned char)*c) && !is_type) return 0;
  for (c++; isalnum((unsigned char)*c) || *c == '_';) c++;
  if (c[0] == '[' && c[1] == '%' && strchr(c, ']')) c = strchr(c, ']') + 1;
  return (size_t)(c - start);
}

// The validator ends some complaints with the environment, and others with ": Opcode".
static const char *without_circumstances(wr_arena *arena, const char *line) {
  const char *end = strstr(line, " (under "), *colon = strrchr(line, ':');
  if (!end && colon && wr_string_starts_with(line, "Expected ") && colon[1] == ' ' &&
      isupper((unsigned char)colon[2]))
    end = colon;
  return end ? wr_arena_substring(arena, line, (size_t)(end - line)) : line;
}

const char *wr_verdict_generalize(wr_arena *arena, const char *message) {
  const char *line = without_circumstances(arena, wr_string_first_line(arena, message));
  wr_text text = {.arena = arena};
  for (const char *c = line; *c && text.count < LONGEST_COMPLAINT;) {
    bool inside_word =
        c > line && (isalnum((unsigned char)c[-1]) || c[-1] == '_' ||
                     (c[-1] == '.' && c > line + 1 && isalpha((unsigned char)c[-2])));
    size_t length = variable_part_length(c, !inside_word);
    wr_text_append_span(&text, length ? "#" : isprint((unsigned char)*c) ? c : "?", 1);
    c += length ? length : 1;
  }
  while (text.count && strchr(" .:", text.items[text.count - 1])) text.count--;
  return wr_strings_join(arena, wr_string_split(arena, wr_text_string(&text), " "), " ");
}
