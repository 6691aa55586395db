#include "triage/causes/signature.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/loop_marks.h"
#include "triage/causes/marks.h"
#include "triage/causes/source_marks.h"

enum { MOST_MARKS = 4 };

wr_signature *wr_signature_create(wr_arena *arena, const wr_symptom *symptom, wr_strings marks) {
  wr_signature *signature = wr_message_create(arena, &wringer__signature__descriptor);
  signature->symptom = (wr_symptom *)symptom;
  signature->n_marks = WR_MIN(marks.count, MOST_MARKS);
  signature->marks = (char **)marks.items;
  return signature;
}

const char *wr_signature_marks_text(wr_arena *arena, const wr_signature *signature) {
  if (*signature->after_pass)
    return wr_arena_format(arena, WR_SIGNATURE_AFTER "%s", signature->after_pass);
  return wr_arena_format(arena, "%s%s", signature->marks_source ? WR_SIGNATURE_IN : "",
                         wr_strings_join(arena, WR_FIELD_STRINGS(signature, marks), " "));
}

const char *wr_signature_text(wr_arena *arena, const wr_signature *signature) {
  const char *marks = wr_signature_marks_text(arena, signature);
  return wr_arena_format(arena, "%s%s%s", wr_symptom_key(arena, signature->symptom),
                         *marks ? WR_KEY_SEPARATOR : "", marks);
}

// The module that went into the guilty pass, or NULL where the symptom says all that can be said.
// The reduction of a hang is often cut short, and speculation is one finding for each opcode.
static const wr_module *module_to_mark(wr_arena *arena, const wr_verdict *verdict) {
  const wr_symptom *symptom = verdict->symptom;
  bool may_hide_causes =
      (symptom->kind == WR_KIND(MISCOMPILE) && symptom->difference != WR_DIFFERENCE(INTERFACE)) ||
      symptom->kind == WR_KIND(INVALID_OUTPUT) ||
      (symptom->kind == WR_KIND(CRASH) && symptom->n_frames < 2);
  return may_hide_causes ? wr_module_parse(arena, wr_field_words(verdict->before), NULL) : NULL;
}

static wr_strings first_of(wr_strings marks) {
  return (wr_strings){marks.items, WR_MIN(marks.count, 1), 0};
}

// One wrongly typed fold draws a complaint from whatever uses it.
static bool is_ill_typed_fold(const wr_verdict *verdict) {
  return wr_verdict_kind(verdict) == WR_KIND(INVALID_OUTPUT) &&
         strcasestr(verdict->symptom->complaint, "type") &&
         wr_pass_has(verdict->symptom->pass, WR_PASS_FOLDS);
}

static wr_strings marks_of_rewrite(wr_arena *arena, const wr_verdict *verdict,
                                   const wr_module *before, bool is_reduced) {
  const char *pass = verdict->symptom->pass;
  bool is_ill_typed = is_ill_typed_fold(verdict);
  if (wr_verdict_kind(verdict) != WR_KIND(MISCOMPILE) && !is_ill_typed) return (wr_strings){0};
  if (wr_pass_has(pass, WR_PASS_RESHAPES_LOOPS)) {
    wr_strings forms = wr_marks_of_loops(arena, before, pass);
    return is_reduced ? first_of(forms) : forms;
  }
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  // A driver hands back no module, so there any operation may be the one that it got wrong.
  if (!after) after = wr_module_create(arena, before->version);
  if (!is_reduced) return wr_marks_of_any_change(arena, before, after);
  wr_strings marks = wr_marks_of_change(arena, before, after, wr_pass_has(pass, WR_PASS_FOLDS));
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
  return after && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE) &&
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
                         wr_pass_has(verdict->symptom->pass, WR_PASS_RESHAPES_LOOPS);
  return is_only_witness ? rewrite : first_of(features);
}

wr_signatures wr_signature_guesses(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = module_to_mark(arena, verdict);
  wr_strings marks = {0};
  if (before) {
    marks = wr_marks_of_features(arena, before);
    wr_strings more = marks_of_rewrite(arena, verdict, before, false);
    WR_APPEND(arena, &marks, more.items, more.count);
  }
  wr_signatures guesses = {0};
  WR_FOREACH(mark, &marks)
    WR_PUSH(arena, &guesses, wr_signature_create(arena, verdict->symptom, (wr_strings){mark, 1}));
  // A fold to a wrong value or type always leaves a mark.
  bool is_wrong_fold = wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE) &&
                       wr_pass_has(verdict->symptom->pass, WR_PASS_FOLDS);
  if (!is_wrong_fold && !is_ill_typed_fold(verdict))
    WR_PUSH(arena, &guesses, wr_signature_create(arena, verdict->symptom, (wr_strings){0}));
  return guesses;
}

wr_signature *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict) {
  wr_signature *of_source = wr_source_signature_of(arena, reduced, verdict);
  if (of_source) return of_source;
  wr_strings marks = marks_of_module(arena, verdict);
  wr_strings_sort(marks);
  return wr_signature_create(arena, verdict->symptom, marks);
}

// The settings in the verdict's list and its last pass. `first` is the first pass that is left out.
static wr_strings guilty_pass_alone(wr_arena *arena, const wr_verdict *verdict,
                                    const char **first) {
  wr_strings flags = {0};
  for (size_t i = 0; i < verdict->n_passes; i++) {
    const char *flag = verdict->passes[i];
    if (i + 1 == verdict->n_passes || wr_pass_has(flag, WR_PASS_SETTING))
      WR_PUSH(arena, &flags, flag);
    else if (!*first)
      *first = flag;
  }
  return flags;
}

// The pass that leaves something behind in the optimiser which the module does not show; or NULL.
static const char *pass_that_leaves_state(wr_arena *arena, const wr_worker_settings *tested,
                                          const wr_case *reduced, const wr_verdict *verdict) {
  const char *first = NULL;
  wr_case alone = *reduced;
  wr_case_set_passes(&alone, guilty_pass_alone(arena, verdict, &first));
  if (!first || !verdict->before.len || !wr_pass_find(verdict->symptom->pass)) return NULL;
  alone.language = WR_LANGUAGE(SPIRV);
  alone.shader = verdict->before;
  alone.compiler = "";
  alone.n_attachments = 0;
  const wr_verdict *again = wr_judge_safely(arena, tested, &alone);
  bool is_cleared = again->outcome == WR_OUTCOME(OK) || again->outcome == WR_OUTCOME(INCONCLUSIVE);
  return is_cleared ? wr_pass_name(arena, first) : NULL;
}

wr_signature *wr_signature_find(wr_arena *arena, const wr_worker_settings *tested,
                                const wr_case *reduced, const wr_verdict *verdict) {
  const char *earlier = pass_that_leaves_state(arena, tested, reduced, verdict);
  if (!earlier) return wr_signature_of(arena, reduced, verdict);
  wr_signature *signature = wr_signature_create(arena, verdict->symptom, (wr_strings){0});
  signature->after_pass = (char *)earlier;
  return signature;
}
