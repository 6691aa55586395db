#include "core/oracle/signature.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/oracle/signature/loop_marks.h"
#include "core/oracle/signature/marks.h"
#include "core/oracle/signature/source.h"
#include "core/passes/passes.h"

enum { MOST_MARKS = 4 };

wr_strings wr_signature_parts(wr_arena *arena, const char *signature) {
  wr_strings parts = wr_string_split(arena, signature, "|");
  WR_FOREACH(part, &parts)
    *part = wr_strings_join(arena, wr_string_split(arena, *part, " \t"), " ");
  return parts;
}

bool wr_signature_names_a_place(const char *text) { return strstr(text, " < "); }

// The module that went into the guilty pass, or NULL where the key says all that can be said. The
// reduction of a hang is often cut short, and speculation is one finding for each opcode.
static const wr_module *module_to_mark(wr_arena *arena, const wr_verdict *verdict) {
  bool may_hide_causes =
      verdict->kind == WR_KIND(MISCOMPILE) || verdict->kind == WR_KIND(INVALID_OUTPUT) ||
      (verdict->kind == WR_KIND(CRASH) && !wr_signature_names_a_place(verdict->key));
  return may_hide_causes ? wr_module_parse(arena, wr_field_words(verdict->before), NULL) : NULL;
}

static wr_strings first_of(wr_strings marks) {
  return (wr_strings){marks.items, WR_MIN(marks.count, 1), 0};
}

// One wrongly typed fold draws a complaint from whatever uses it.
static bool is_ill_typed_fold(const wr_verdict *verdict) {
  return verdict->kind == WR_KIND(INVALID_OUTPUT) && strcasestr(verdict->key, "type") &&
         wr_pass_folds(wr_pass_find(verdict->culprit));
}

static wr_strings marks_of_rewrite(wr_arena *arena, const wr_verdict *verdict,
                                   const wr_module *before, bool is_reduced) {
  const wr_pass *pass = wr_pass_find(verdict->culprit);
  bool is_ill_typed = is_ill_typed_fold(verdict);
  if (verdict->kind != WR_KIND(MISCOMPILE) && !is_ill_typed) return (wr_strings){0};
  if (wr_pass_reshapes_loops(pass)) {
    wr_strings forms = wr_marks_of_loops(arena, before, verdict->culprit);
    return is_reduced ? first_of(forms) : forms;
  }
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  // A driver hands back no module, so there any operation may be the one that it got wrong.
  if (!after) after = wr_module_create(arena, before->version);
  if (!is_reduced) return wr_marks_of_any_change(arena, before, after);
  wr_strings marks = wr_marks_of_change(arena, before, after, wr_pass_folds(pass));
  return marks.count || !is_ill_typed ? marks : wr_marks_of_first_fold(arena, before);
}

// Until a case is reduced, a rare feature may just happen to be there.
static bool looks_reduced(const wr_module *module) {
  enum { MOST_INSTRUCTIONS_IN_FUNCTIONS = 50 };
  size_t count = 0;
  for (const wr_instruction *each = wr_module_find(module, SpvOpFunction); each; each = each->next)
    count++;
  return count <= MOST_INSTRUCTIONS_IN_FUNCTIONS;
}

// An insert into a null vector folds rightly, to a constant that the next fold then meets.
static bool makes_null_component(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  return after && verdict->kind == WR_KIND(MISCOMPILE) &&
         wr_strings_contain(wr_marks_of_features(arena, after), WR_MARK_NULL_COMPONENT);
}

static wr_strings marks_of_module(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = module_to_mark(arena, verdict);
  if (!before) return (wr_strings){0};
  wr_strings features = wr_marks_of_features(arena, before);
  wr_strings rewrite = marks_of_rewrite(arena, verdict, before, true);
  if (!looks_reduced(before)) return rewrite;
  if (!features.count)
    return makes_null_component(arena, verdict)
               ? wr_string_split(arena, WR_MARK_NULL_COMPONENT, " ")
               : rewrite;
  // A volatile access may be no more than what shows how often a loop ran.
  bool is_only_witness = !strcmp(features.items[0], WR_MARK_VOLATILE) && rewrite.count &&
                         wr_pass_reshapes_loops(wr_pass_find(verdict->culprit));
  return is_only_witness ? rewrite : first_of(features);
}

wr_strings wr_signature_guesses(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = module_to_mark(arena, verdict);
  wr_strings guesses = {0};
  if (before) {
    guesses = wr_marks_of_features(arena, before);
    wr_strings more = marks_of_rewrite(arena, verdict, before, false);
    WR_APPEND(arena, &guesses, more.items, more.count);
  }
  WR_FOREACH(mark, &guesses) *mark = wr_arena_format(arena, "%s | %s", verdict->key, *mark);
  // A fold to a wrong value or type always leaves a mark.
  bool is_wrong_fold =
      verdict->kind == WR_KIND(MISCOMPILE) && wr_pass_folds(wr_pass_find(verdict->culprit));
  if (!is_wrong_fold && !is_ill_typed_fold(verdict)) WR_PUSH(arena, &guesses, verdict->key);
  return guesses;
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
