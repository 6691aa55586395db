#include "triage/causes/signature.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "core/hlsl/kernel_constructs.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/module_case.h"
#include "triage/causes/needs.h"
#include "triage/causes/rewrite.h"

enum { MOST_NAMES = 4 }; // Of each sort of evidence.

wr_signature *wr_signature_create(wr_arena *arena, const wr_symptom *symptom, wr_strings evidence) {
  wr_signature *signature = wr_message_create(arena, &wringer__signature__descriptor);
  signature->symptom = (wr_symptom *)symptom;
  signature->n_evidence = evidence.count;
  signature->evidence = (char **)evidence.items;
  return signature;
}

static wr_strings first_in_order(wr_strings names) {
  wr_strings_sort(names);
  names.count = WR_MIN(names.count, MOST_NAMES);
  return names;
}

wr_strings wr_signature_needs(const wr_signature *signature) {
  wr_strings needs = {(const char **)signature->evidence};
  while (!signature->is_of_source && needs.count < signature->n_evidence &&
         islower((unsigned char)*needs.items[needs.count]))
    needs.count++;
  return needs;
}

wr_signature wr_signature_with(const wr_signature *signature, wr_strings evidence) {
  wr_signature other = *signature;
  other.evidence = (char **)evidence.items;
  other.n_evidence = evidence.count;
  return other;
}

bool wr_signature_has_all(const wr_signature *signature, wr_strings evidence) {
  WR_FOREACH(name, &evidence) {
    if (!wr_strings_contain(WR_FIELD_STRINGS(signature, evidence), *name)) return false;
  }
  return evidence.count > 0;
}

const char *wr_signature_evidence_text(wr_arena *arena, const wr_signature *signature) {
  if (*signature->after_pass)
    return wr_arena_format(arena, WR_SIGNATURE_AFTER "%s", signature->after_pass);
  return wr_arena_format(arena, "%s%s", signature->is_of_source ? WR_SIGNATURE_IN : "",
                         wr_strings_join(arena, WR_FIELD_STRINGS(signature, evidence), " "));
}

const char *wr_signature_text(wr_arena *arena, const wr_signature *signature) {
  const char *evidence = wr_signature_evidence_text(arena, signature);
  return wr_arena_format(arena, "%s%s%s", wr_symptom_key(arena, signature->symptom),
                         *evidence ? WR_KEY_SEPARATOR : "", evidence);
}

// The module that went into the guilty step, or NULL where the symptom says all that can be said.
// The reduction of a hang is often cut short.
static const wr_module *module_to_examine(wr_arena *arena, const wr_verdict *verdict) {
  const wr_symptom *symptom = verdict->symptom;
  bool may_hide_causes =
      (symptom->kind == WR_KIND(MISCOMPILE) && symptom->difference != WR_DIFFERENCE(INTERFACE)) ||
      symptom->kind == WR_KIND(INVALID_OUTPUT) || symptom->kind == WR_KIND(INTRODUCED_UB) ||
      (symptom->kind == WR_KIND(CRASH) && symptom->n_frames < 2);
  return may_hide_causes ? wr_module_parse(arena, wr_field_words(verdict->before), NULL) : NULL;
}

// Such a complaint comes from whatever uses the folded value, and so says nothing of the fold.
static bool is_ill_typed_fold(const wr_verdict *verdict) {
  return wr_verdict_kind(verdict) == WR_KIND(INVALID_OUTPUT) &&
         strcasestr(verdict->symptom->complaint, "type") &&
         wr_pass_has(verdict->symptom->pass, WR_PASS_FOLDS);
}

static wr_strings rewrite_of(wr_arena *arena, const wr_verdict *verdict, const wr_module *before,
                             bool is_reduced) {
  const char *pass = verdict->symptom->pass;
  bool is_ill_typed = is_ill_typed_fold(verdict);
  if (!before || (wr_verdict_kind(verdict) != WR_KIND(MISCOMPILE) && !is_ill_typed))
    return (wr_strings){0};
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  // A driver hands back no module, so there any operation may be the one that it got wrong.
  if (!after) after = wr_module_create(arena, before->version);
  if (!is_reduced) return wr_rewrite_candidates(arena, before, after, pass);
  wr_strings names = first_in_order(wr_rewrite_of(arena, before, after, pass));
  return names.count || !is_ill_typed ? names : wr_rewrite_first_fold(arena, before);
}

wr_signatures wr_signature_guesses(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = module_to_examine(arena, verdict);
  wr_strings names = before ? wr_optional_parts_of(arena, before) : (wr_strings){0};
  wr_strings rewrite = rewrite_of(arena, verdict, before, false);
  WR_APPEND(arena, &names, rewrite.items, rewrite.count);
  wr_signatures guesses = {0};
  WR_FOREACH(name, &names)
    WR_PUSH(arena, &guesses, wr_signature_create(arena, verdict->symptom, (wr_strings){name, 1}));
  // A fold to a wrong value or type always rewrites something.
  bool is_wrong_fold = wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE) &&
                       wr_pass_has(verdict->symptom->pass, WR_PASS_FOLDS);
  if (!is_wrong_fold && !is_ill_typed_fold(verdict))
    WR_PUSH(arena, &guesses, wr_signature_create(arena, verdict->symptom, (wr_strings){0}));
  return guesses;
}

// One wrong translation shows in many ways, by what uses its result. So it is the constructs that
// reduction left which name the cause. Those of a program that is no HLSL mean nothing.
static wr_strings constructs_of(wr_arena *arena, const wr_case *reduced,
                                const wr_verdict *verdict) {
  wr_kind kind = wr_verdict_kind(verdict);
  // Of a kernel's other failures, the validator's or the back end's own words tell more.
  if (reduced->language == WR_LANGUAGE(OPENCL_C))
    return verdict->witness ? wr_kernel_constructs(arena, wr_case_shader(reduced))
                            : (wr_strings){0};
  const wr_hlsl_program *program = wr_hlsl_load(arena, reduced);
  if (kind == WR_KIND(INTRODUCED_UB) || (kind == WR_KIND(CRASH) && wr_hlsl_first_problem(program)))
    return (wr_strings){0};
  return wr_hlsl_constructs(arena, program,
                            verdict->witness ? WR_HLSL_AT_ANY_DEPTH : WR_HLSL_INNERMOST);
}

wr_signature *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict) {
  bool is_of_source = (reduced->language == WR_LANGUAGE(HLSL) && !verdict->before.len) ||
                      (reduced->language == WR_LANGUAGE(OPENCL_C) && !*verdict->symptom->pass);
  if (!is_of_source)
    return wr_signature_create(arena, verdict->symptom,
                               rewrite_of(arena, verdict, module_to_examine(arena, verdict), true));
  wr_signature *signature = wr_signature_create(
      arena, verdict->symptom, first_in_order(constructs_of(arena, reduced, verdict)));
  signature->is_of_source = signature->n_evidence > 0;
  return signature;
}

// The guilty pass on its own input, with the settings of the verdict's list. `first` is the first
// pass that is left out.
static wr_case *guilty_pass_alone(wr_arena *arena, const wr_case *reduced,
                                  const wr_verdict *verdict, const char **first) {
  wr_strings flags = {0};
  for (size_t i = 0; i < verdict->n_passes; i++) {
    const char *flag = verdict->passes[i];
    if (i + 1 == verdict->n_passes || wr_pass_has(flag, WR_PASS_SETTING))
      WR_PUSH(arena, &flags, flag);
    else if (!*first)
      *first = flag;
  }
  wr_case *alone = wr_case_clone(arena, reduced);
  wr_case_set_passes(alone, flags);
  wr_case_start_from_module(arena, alone, verdict->before);
  return alone;
}

static bool passes(wr_arena *arena, const wr_worker_settings *tested, const wr_case *test_case) {
  wr_outcome outcome = wr_judge_safely(arena, tested, test_case)->outcome;
  return outcome == WR_OUTCOME(OK) || outcome == WR_OUTCOME(INCONCLUSIVE);
}

wr_signature *wr_signature_find(wr_arena *arena, const wr_worker_settings *tested,
                                const wr_case *reduced, const wr_verdict *verdict) {
  const wr_symptom *symptom = verdict->symptom;
  const char *first = NULL;
  const wr_case *guilty = verdict->before.len && wr_pass_find(symptom->pass)
                              ? guilty_pass_alone(arena, reduced, verdict, &first)
                              : reduced;
  // That pass has left something behind in the optimiser which the module does not show.
  if (first && passes(arena, tested, guilty)) {
    wr_signature *signature = wr_signature_create(arena, symptom, (wr_strings){0});
    signature->after_pass = (char *)wr_pass_name(arena, first);
    return signature;
  }
  wr_signature *signature = wr_signature_of(arena, reduced, verdict);
  if (guilty->language != WR_LANGUAGE(SPIRV) || guilty->given_output.len ||
      !module_to_examine(arena, verdict))
    return signature;
  wr_strings evidence = first_in_order(wr_needs_of(arena, tested, guilty, verdict, false));
  WR_APPEND(arena, &evidence, (const char **)signature->evidence, signature->n_evidence);
  return wr_signature_create(arena, symptom, evidence);
}
