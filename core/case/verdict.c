#include "core/case/verdict.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/case/message.h"

#define KEY_SEPARATOR " | "
enum { LONGEST_DETAIL = 160 };

wr_verdict *wr_verdict_create(wr_arena *arena, wr_outcome outcome, const char *reason_format, ...) {
  wr_verdict *verdict = wr_message_create(arena, &wringer__verdict__descriptor);
  verdict->outcome = outcome;
  va_list arguments;
  va_start(arguments, reason_format);
  verdict->reason = wr_arena_format_list(arena, reason_format, arguments);
  va_end(arguments);
  return verdict;
}

static void set_key(wr_arena *arena, wr_verdict *verdict, const char *culprit, const char *detail) {
  verdict->culprit = wr_arena_string(arena, culprit);
  verdict->key =
      wr_arena_format(arena, "%s" KEY_SEPARATOR "%s%s%s", wr_kind_name(arena, verdict->kind),
                      culprit, *detail ? KEY_SEPARATOR : "", detail);
}

wr_verdict *wr_verdict_create_finding(wr_arena *arena, wr_kind kind, const char *culprit,
                                      const char *detail, const char *reason) {
  wr_verdict *verdict = wr_verdict_create(arena, WR_OUTCOME(FINDING), "%s", reason);
  verdict->kind = kind;
  set_key(arena, verdict, culprit, detail);
  return verdict;
}

void wr_verdict_blame(wr_arena *arena, wr_verdict *verdict, const char *culprit) {
  const char *first = strstr(verdict->key, KEY_SEPARATOR);
  const char *second = first ? strstr(first + strlen(KEY_SEPARATOR), KEY_SEPARATOR) : NULL;
  set_key(arena, verdict, culprit, second ? second + strlen(KEY_SEPARATOR) : "");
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

const char *wr_kind_name(wr_arena *arena, wr_kind kind) {
  return wr_message_enum_name(arena, &wringer__verdict__kind__descriptor, kind);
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
  for (const char *c = line; *c && text.count < LONGEST_DETAIL;) {
    bool inside_word =
        c > line && (isalnum((unsigned char)c[-1]) || c[-1] == '_' ||
                     (c[-1] == '.' && c > line + 1 && isalpha((unsigned char)c[-2])));
    size_t length = variable_part_length(c, !inside_word);
    wr_text_append_span(&text, length ? "#" : isprint((unsigned char)*c) ? c : "?", 1);
    c += length ? length : 1;
  }
  while (text.count && strchr(" .:", text.items[text.count - 1])) text.count--;
  return wr_text_string(&text);
}
