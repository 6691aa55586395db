#include "core/oracle/suppressions.h"

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "core/case/verdict.h"
#include "core/oracle/fault.h"
#include "core/oracle/signature.h"

#define SEPARATOR " | "

// With `is_open`, the text may go on in any way.
static bool covers(const char *pattern, const char *text, bool is_open) {
  const char *after_star = NULL, *resume = NULL;
  for (;;) {
    if (*pattern == '*') {
      after_star = ++pattern;
      resume = text;
    } else if (*pattern ? !*text && is_open : !*text || wr_string_starts_with(text, SEPARATOR)) {
      return true;
    } else if (*pattern && *pattern == *text) {
      pattern++, text++;
    } else if (resume && *resume) {
      pattern = after_star;
      text = ++resume;
    } else {
      return false;
    }
  }
}

// The line with one space on each side of a '|', and no other runs of white space.
static const char *tidy(wr_arena *arena, const char *line) {
  return wr_strings_join(arena, wr_signature_parts(arena, line), SEPARATOR);
}

static bool starts_with_a_kind(wr_arena *arena, const char *pattern) {
  const ProtobufCEnumDescriptor *kinds = &wringer__verdict__kind__descriptor;
  for (unsigned i = 1; i < kinds->n_values; i++) {
    const char *kind = wr_kind_name(arena, (wr_kind)kinds->values[i].value);
    if (covers(pattern, wr_arena_format(arena, "%s" SEPARATOR, kind), true)) return true;
  }
  return false;
}

bool wr_suppressions_read(wr_arena *arena, const char *path, wr_suppressions *suppressions,
                          wr_error *error) {
  const char *rest = wr_file_read_text(arena, path, error);
  if (!rest) return false;
  for (size_t number = 1; *rest; number++) {
    size_t length = strcspn(rest, "\n");
    const char *pattern = tidy(arena, wr_arena_substring(arena, rest, length));
    rest += length + (rest[length] == '\n');
    if (!*pattern || *pattern == '#') continue;
    if (!starts_with_a_kind(arena, pattern))
      return WR_FAIL(error,
                     "%s:%zu: a suppression starts with a kind of finding, as in "
                     "'crash | --loop-unroll'",
                     path, number);
    WR_PUSH(arena, suppressions, pattern);
  }
  return true;
}

// A line that stops at the pass means that pass alone.
static const char *fault_named_by(wr_arena *arena, const char *pattern) {
  return strchr(pattern, '|') == strrchr(pattern, '|') ? "" : wr_fault_of(arena, pattern);
}

const char *wr_suppressions_match(wr_suppressions suppressions, const char *signature) {
  WR_SCOPED_ARENA(arena);
  const char *text = suppressions.count ? tidy(&arena, signature) : "";
  const char *fault = wr_fault_of(&arena, text);
  WR_FOREACH(pattern, &suppressions) {
    if (covers(*pattern, text, false) || !strcmp(fault_named_by(&arena, *pattern), fault))
      return *pattern;
  }
  return NULL;
}

bool wr_suppressions_may_match(wr_suppressions suppressions, const char *key) {
  WR_SCOPED_ARENA(arena);
  const char *start = wr_arena_format(&arena, "%s" SEPARATOR, tidy(&arena, key));
  const char *fault = wr_fault_of(&arena, key);
  WR_FOREACH(pattern, &suppressions) {
    if (covers(*pattern, start, true) ||
        wr_string_starts_with(fault_named_by(&arena, *pattern), fault))
      return true;
  }
  return false;
}
