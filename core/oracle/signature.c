#include "core/oracle/signature.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/oracle/marks.h"
#include "core/oracle/source_signature.h"
#include "core/passes/passes.h"

enum { MOST_MARKS = 4 };

static wr_strings marks_of_rewrite(wr_arena *arena, const wr_verdict *verdict,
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
  // A pass that ignores Volatile does so whatever the value is used for.
  if (!before || !key_may_hide_causes || wr_string_ends_with(verdict->key, " | effects"))
    return (wr_strings){0};
  wr_strings marks = wr_marks_of_features(arena, before);
  bool misfolded = verdict->kind == WR_KIND(INVALID_OUTPUT) &&
                   wr_passes_terms(WR_STRINGS(verdict->culprit)) & WR_TERMS_FOLDS;
  return marks.count || !(is_miscompile || misfolded) ? marks
                                                      : marks_of_rewrite(arena, verdict, before);
}

const char *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict) {
  const char *of_source = wr_source_signature_of(arena, reduced, verdict);
  if (of_source) return of_source;
  wr_strings marks = marks_of_module(arena, verdict);
  wr_strings_sort(marks);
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

// KIND | PASS | DETAIL | MARKS, where either of the last two may be missing.
static wr_strings parts_of(wr_arena *arena, const char *signature) {
  wr_strings parts = wr_string_split(arena, signature, "|");
  WR_FOREACH(part, &parts) *part = wr_strings_join(arena, wr_string_split(arena, *part, " "), " ");
  return parts;
}

static bool agree_from(wr_strings one, wr_strings other, size_t first) {
  for (size_t i = first; i < one.count; i++) {
    if (strcmp(one.items[i], other.items[i])) return false;
  }
  return true;
}

bool wr_signatures_are_relatives(const char *first, const char *second) {
  enum { KIND, PASS, DETAIL, MARKS };
  if (wr_source_signature_joins(first, second)) return true;
  WR_SCOPED_ARENA(arena);
  wr_strings one = parts_of(&arena, first), other = parts_of(&arena, second);
  if (one.count <= DETAIL || one.count != other.count ||
      strcmp(one.items[KIND], other.items[KIND]) || !strcmp(first, second))
    return false;
  bool has_marks = one.count > MARKS, shared = share_code(one.items[PASS], other.items[PASS]);
  bool has_feature = has_marks && wr_mark_is_feature(one.items[MARKS]);
  // Two frames name a place in the source, whichever pass got there, and the same failure on the
  // same rare feature lies in code that all passes use.
  if (agree_from(one, other, DETAIL)) return shared || has_feature || names_a_place(first);
  // What the validator says of a wrongly folded value depends on what uses it.
  return shared && has_marks && !has_feature && !strcmp(one.items[KIND], "invalid-output") &&
         agree_from(one, other, MARKS);
}
