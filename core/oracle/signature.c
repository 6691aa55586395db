#include "core/oracle/signature.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "core/oracle/marks.h"
#include "core/passes/passes.h"

enum { MOST_MARKS = 4 };

static int compare_names(const void *first, const void *second) {
  return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static wr_strings marks_of_miscompile(wr_arena *arena, const wr_verdict *verdict,
                                      const wr_module *before) {
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  wr_strings marks = {0};
  // A pass that copies a loop changes all of it, so there it is the loop's form that tells.
  if (!wr_string_starts_with(verdict->culprit, "--loop-"))
    return after ? wr_marks_of_change(arena, before, after) : marks;
  const char *form = wr_passes_terms(WR_STRINGS(verdict->culprit)) & WR_TERMS_COUNTS_TRIPS
                         ? wr_mark_of_loops(before)
                         : NULL;
  if (form) WR_PUSH(arena, &marks, form);
  return marks;
}

static bool names_a_place(const char *key) {
  return wr_string_starts_with(key, "crash ") && strstr(key, " < ");
}

static wr_strings marks_of_module(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = wr_module_parse(arena, wr_field_words(verdict->before), NULL);
  bool is_miscompile = verdict->kind == WR_KIND(MISCOMPILE);
  // The reduction of a hang is often cut short, and speculation is one finding for each opcode.
  bool key_may_hide_causes = is_miscompile || verdict->kind == WR_KIND(INVALID_OUTPUT) ||
                             (verdict->kind == WR_KIND(CRASH) && !names_a_place(verdict->key));
  if (!before || !key_may_hide_causes) return (wr_strings){0};
  wr_strings marks = wr_marks_of_features(arena, before);
  return marks.count || !is_miscompile ? marks : marks_of_miscompile(arena, verdict, before);
}

const char *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict) {
  wr_strings marks = {0};
  bool blames_front_end = reduced->language == WR_LANGUAGE(HLSL) && !verdict->before.len;
  if (!blames_front_end)
    marks = marks_of_module(arena, verdict);
  else if (verdict->kind == WR_KIND(MISCOMPILE) || verdict->kind == WR_KIND(REJECTS_VALID))
    marks = wr_hlsl_telling_features(arena, wr_hlsl_load(arena, reduced));
  if (marks.count) qsort(marks.items, marks.count, sizeof *marks.items, compare_names);
  marks.count = WR_MIN(marks.count, MOST_MARKS);
  return marks.count
             ? wr_arena_format(arena, "%s | %s", verdict->key, wr_strings_join(arena, marks, " "))
             : verdict->key;
}

static bool share_code(const char *first_flag, const char *second_flag) {
  const wr_pass *first = wr_pass_find(first_flag), *second = wr_pass_find(second_flag);
  if (!first || !second) return false;
  return (first->terms & second->terms & WR_TERMS_FOLDS) ||
         (first->class_name && second->class_name &&
          !strcmp(first->class_name, second->class_name));
}

static const char *trimmed(wr_arena *arena, const char *part) {
  return wr_strings_join(arena, wr_string_split(arena, part, " "), " ");
}

bool wr_signatures_are_relatives(const char *first, const char *second) {
  WR_SCOPED_ARENA(arena);
  wr_strings one = wr_string_split(&arena, first, "|"),
             other = wr_string_split(&arena, second, "|");
  if (one.count < 3 || one.count != other.count) return false;
  for (size_t i = 0; i < one.count; i++) {
    if (!strcmp(one.items[i], other.items[i]) == (i == 1)) return false;
  }
  // Two frames name a place in the source, whichever pass got there, and the same failure on the
  // same rare feature lies in code that all passes use.
  if (names_a_place(first) ||
      (one.count > 3 && wr_mark_is_feature(trimmed(&arena, one.items[one.count - 1]))))
    return true;
  return share_code(trimmed(&arena, one.items[1]), trimmed(&arena, other.items[1]));
}
