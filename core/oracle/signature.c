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
  bool counts_trips = wr_string_starts_with(verdict->culprit, "--loop-unroll") ||
                      !strcmp(verdict->culprit, "--loop-peeling");
  const char *form = counts_trips ? wr_mark_of_loops(before) : NULL;
  if (form) WR_PUSH(arena, &marks, form);
  return marks;
}

bool wr_signature_names_a_place(const char *text) { return strstr(text, " < "); }

static wr_strings marks_of_module(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = wr_module_parse(arena, wr_field_words(verdict->before), NULL);
  bool is_miscompile = verdict->kind == WR_KIND(MISCOMPILE);
  // The reduction of a hang is often cut short, and speculation is one finding for each opcode.
  bool key_may_hide_causes =
      is_miscompile || verdict->kind == WR_KIND(INVALID_OUTPUT) ||
      (verdict->kind == WR_KIND(CRASH) && !wr_signature_names_a_place(verdict->key));
  if (!before || !key_may_hide_causes) return (wr_strings){0};
  wr_strings marks = {0};
  const char *feature = wr_mark_of_features(before);
  if (feature) WR_PUSH(arena, &marks, feature);
  bool misfolded =
      verdict->kind == WR_KIND(INVALID_OUTPUT) && wr_pass_folds(wr_pass_find(verdict->culprit));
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

// The settings in the verdict's list and its last pass. `first` is the first pass that is left out.
static wr_strings guilty_pass_alone(wr_arena *arena, const wr_verdict *verdict,
                                    const char **first) {
  wr_strings flags = {0};
  for (size_t i = 0; i < verdict->n_passes; i++) {
    const char *flag = verdict->passes[i];
    if (i + 1 == verdict->n_passes || wr_passes_terms(WR_STRINGS(flag)) & WR_TERMS_SETTING)
      WR_PUSH(arena, &flags, flag);
    else if (!*first)
      *first = flag;
  }
  return flags;
}

// The pass that leaves something behind in the optimiser which the module does not show; or NULL.
static const char *leaver_of_state(wr_arena *arena, const wr_worker_settings *tested,
                                   const wr_case *reduced, const wr_verdict *verdict) {
  const char *first = NULL;
  wr_case alone = *reduced;
  wr_case_set_passes(&alone, guilty_pass_alone(arena, verdict, &first));
  if (!first || !verdict->before.len || !wr_pass_find(verdict->culprit) || tested->job) return NULL;
  alone.language = WR_LANGUAGE(SPIRV);
  alone.shader = verdict->before;
  const wr_verdict *again = wr_judge_safely(arena, tested, &alone);
  bool is_cleared = again->outcome == WR_OUTCOME(OK) || again->outcome == WR_OUTCOME(INCONCLUSIVE);
  return is_cleared ? wr_pass_name(arena, first) : NULL;
}

const char *wr_signature_trace(wr_arena *arena, const wr_worker_settings *tested,
                               const wr_case *reduced, const wr_verdict *verdict) {
  const char *leaver = leaver_of_state(arena, tested, reduced, verdict);
  return leaver ? wr_arena_format(arena, "%s | " WR_SIGNATURE_AFTER "%s", verdict->key, leaver)
                : wr_signature_of(arena, reduced, verdict);
}
