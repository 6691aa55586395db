#include "core/oracle/pipeline.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/oracle/equivalence.h"
#include "core/oracle/equivalence/terms.h"
#include "core/oracle/recipes.h"
#include "core/oracle/validity.h"
#include "core/passes/passes.h"

#define LEGALIZE "--legalize-hlsl"

typedef struct {
  wr_arena *arena;
  const wr_judge *judge;
  const wr_case *test_case;
  const char *front_end;
  wr_tool_request request;
  wr_equivalence *equivalence;
  bool needs_legalization; // The input is valid only by the rules before legalisation.
} trial;

// A list of flags in which settings come first, because they act from anywhere in it.
typedef struct {
  wr_strings flags;
  size_t setting_count;
  size_t legal_from; // How many flags it takes to have legalised the module.
} plan;

static wr_strings first_flags(const plan *list, size_t count) {
  return (wr_strings){list->flags.items, count, 0};
}

static plan make_plan(const trial *current, bool expand_recipes) {
  wr_strings flags = wr_case_passes(current->test_case);
  plan list = {0};
  WR_FOREACH(flag, &flags) {
    if (wr_passes_terms(WR_STRINGS(*flag)) & WR_TERMS_SETTING)
      WR_PUSH(current->arena, &list.flags, *flag);
  }
  list.setting_count = list.flags.count;
  WR_FOREACH(flag, &flags) {
    unsigned terms = wr_passes_terms(WR_STRINGS(*flag));
    if (terms & WR_TERMS_SETTING) continue;
    wr_strings steps = WR_STRINGS(*flag);
    if (expand_recipes && terms & WR_TERMS_RECIPE)
      steps = wr_recipe_expand(current->arena, &current->judge->toolchain, *flag);
    WR_APPEND(current->arena, &list.flags, steps.items, steps.count);
    if (!list.legal_from && !strcmp(*flag, LEGALIZE)) list.legal_from = list.flags.count;
  }
  return list;
}

static void name_passes(wr_verdict *verdict, wr_strings passes, wr_words before) {
  verdict->passes = (char **)passes.items;
  verdict->n_passes = passes.count;
  verdict->before = wr_field_of_words(before);
}

static const char *last_pass(wr_arena *arena, wr_strings passes) {
  return passes.count ? wr_pass_name(arena, passes.items[passes.count - 1]) : "spirv-opt";
}

static void note_suspect(const trial *current, wr_strings passes, wr_words before, bool is_exact) {
  wr_judge_activity *activity = current->judge->activity;
  if (!activity) return;
  WR_SCOPED_ARENA(scratch);
  wr_verdict *suspect = wr_message_create(&scratch, &wringer__verdict__descriptor);
  suspect->culprit = (char *)(is_exact ? last_pass(&scratch, passes) : "spirv-opt");
  bool fits = wr_words_as_bytes(before).size < sizeof activity->suspect / 2;
  name_passes(suspect, passes, fits ? before : WR_NO_WORDS);
  bool packs = protobuf_c_message_get_packed_size(&suspect->base) <= sizeof activity->suspect;
  activity->suspect_size = packs ? protobuf_c_message_pack(&suspect->base, activity->suspect) : 0;
  activity->blame_is_exact = is_exact;
}

static wr_strings validator_options(const trial *current, bool relaxed, unsigned terms) {
  wr_strings options = {0};
  if (relaxed) WR_PUSH(current->arena, &options, WR_BEFORE_LEGALIZATION);
  if (terms & WR_TERMS_CHANGES_LAYOUT) WR_PUSH(current->arena, &options, "--skip-block-layout");
  return options;
}

static wr_verdict *validate(const trial *current, wr_words module, bool relaxed, unsigned terms) {
  return wr_validity_check(current->arena, current->judge, current->test_case, module,
                           validator_options(current, relaxed, terms));
}

static wr_verdict *check_input(trial *current) {
  wr_verdict *verdict = validate(current, current->request.module, false, WR_TERMS_NONE);
  if (wr_is_complaint(verdict) &&
      wr_strings_contain(wr_case_passes(current->test_case), LEGALIZE)) {
    current->needs_legalization = true;
    verdict = validate(current, current->request.module, true, WR_TERMS_NONE);
  }
  if (!verdict)
    return wr_validity_doubt(
        current->arena, current->judge, current->test_case,
        validator_options(current, current->needs_legalization, WR_TERMS_NONE));
  if (!wr_is_complaint(verdict)) return verdict;
  wr_verdict *refusal =
      wr_verdict_create(current->arena, WR_OUTCOME(BAD_INPUT), "the module is not valid for %s: %s",
                        current->request.target_env, verdict->reason);
  refusal->log = verdict->log;
  return refusal;
}

// Legalisation repairs what it can and promises nothing, so what is left is not its fault.
static wr_verdict *blame_front_end(const trial *current, wr_verdict *complaint) {
  if (!current->front_end)
    return wr_verdict_create(current->arena, WR_OUTCOME(INCONCLUSIVE),
                             "legalisation leaves the module invalid: %s", complaint->reason);
  wr_verdict_blame(current->arena, complaint, current->front_end);
  return complaint;
}

static wr_verdict *check_output(const trial *current, const plan *list, size_t count,
                                wr_words output) {
  wr_strings passes = first_flags(list, count);
  unsigned terms = wr_passes_terms(passes);
  wr_verdict *verdict = NULL;
  if (!wr_words_equal(output, current->request.module))
    verdict = validate(current, output, current->needs_legalization, terms);
  if (!verdict && current->needs_legalization && count >= list->legal_from) {
    verdict = validate(current, output, false, terms);
    bool first_chance = count == list->legal_from;
    if (wr_is_complaint(verdict) && first_chance) return blame_front_end(current, verdict);
  }
  const char *excuse =
      wr_is_complaint(verdict)
          ? wr_terms_excuse_complaint(terms, current->request.module, verdict->reason)
          : NULL;
  if (excuse) {
    verdict = wr_verdict_create(current->arena, WR_OUTCOME(INCONCLUSIVE), "%s", excuse);
    verdict->misuses_pass = true;
  }
  if (verdict) return verdict;
  if (current->judge->ignores_meaning)
    return wr_verdict_create(current->arena, WR_OUTCOME(INCONCLUSIVE), "the shader was not run");
  return wr_equivalence_check(current->arena, current->equivalence, output, passes);
}

// NULL when the optimiser gave a module.
static wr_verdict *optimize(const trial *current, wr_strings passes, wr_words *output) {
  wr_arena *arena = current->arena;
  wr_tool_request request = current->request;
  request.passes = passes;
  wr_tool_result result = wr_toolchain_run(arena, &current->judge->toolchain, &request);
  *output = result.module;
  if (result.status != WR_TOOL_DECLINED) {
    wr_verdict *failure = wr_tool_failure_verdict(arena, request.tool, &result);
    if (failure && wr_verdict_is_finding(failure)) wr_verdict_blame(arena, failure, "");
    return failure;
  }
  wr_error error;
  if (!wr_pass_flags_check(&current->judge->toolchain, passes, &error))
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s", error.message);
  return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE), "the optimiser declined: %s",
                           *result.log ? wr_string_first_line(arena, result.log)
                                       : "it gives no reason");
}

static wr_verdict *check_repeats(const trial *current, wr_strings passes, wr_words output) {
  wr_words again;
  wr_verdict *verdict = optimize(current, passes, &again);
  if (verdict || wr_words_equal(output, again)) return verdict;
  return wr_verdict_create_finding(current->arena, WR_KIND(NONDETERMINISM), "", "",
                                   "two runs on the same module gave different output");
}

static wr_verdict *accuse(const trial *current, wr_verdict *verdict, wr_strings passes,
                          wr_words before, wr_words after) {
  if (!wr_verdict_is_finding(verdict)) return verdict;
  if (!*verdict->culprit)
    wr_verdict_blame(current->arena, verdict, last_pass(current->arena, passes));
  name_passes(verdict, passes, before);
  verdict->after = wr_field_of_words(after);
  return verdict;
}

// Runs the first `count` flags. `unchanged` is the verdict to give if they make `before` again.
static wr_verdict *judge_prefix(const trial *current, const plan *list, size_t count,
                                wr_words before, wr_verdict *unchanged, wr_words *output) {
  wr_strings passes = first_flags(list, count);
  wr_verdict *verdict = optimize(current, passes, output);
  if (verdict) *output = WR_NO_WORDS;
  if (!verdict && current->test_case->run_twice) verdict = check_repeats(current, passes, *output);
  if (!verdict && unchanged && count != list->legal_from && wr_words_equal(*output, before))
    return unchanged;
  return accuse(current, verdict ? verdict : check_output(current, list, count, *output), passes,
                before, *output);
}

// Each prefix is one run of the optimiser, because passes share cached analyses.
static wr_verdict *judge_each_prefix(const trial *current, const plan *list) {
  wr_words before = current->request.module, output = before;
  wr_verdict *verdict = NULL, *speculation = NULL;
  for (size_t count = list->setting_count + 1; count <= list->flags.count && output.count;
       count++) {
    note_suspect(current, first_flags(list, count), before, true);
    verdict = judge_prefix(current, list, count, before, verdict, &output);
    if (verdict->misuses_pass) return verdict;
    // Speculation is mostly harmless, and must not hide what a later pass does.
    if (verdict->kind == WR_KIND(INTRODUCED_UB) && !speculation) speculation = verdict;
    if (wr_verdict_is_finding(verdict) && verdict->kind != WR_KIND(INTRODUCED_UB)) return verdict;
    before = output;
  }
  return speculation ? speculation : verdict;
}

// A recipe holds passes that have no flag, so its expansion may not show what the recipe shows.
static wr_verdict *find_guilty_pass(const trial *current, const plan *list) {
  if (wr_passes_terms(list->flags) & WR_TERMS_RECIPE) {
    plan expanded = make_plan(current, true);
    wr_verdict *verdict = judge_each_prefix(current, &expanded);
    bool blames_pass = verdict && wr_verdict_is_finding(verdict) && verdict->culprit[0] == '-';
    if (blames_pass && verdict->kind != WR_KIND(INTRODUCED_UB)) return verdict;
    wr_verdict *whole = judge_each_prefix(current, list);
    return blames_pass && whole->kind == WR_KIND(INTRODUCED_UB) ? verdict : whole;
  }
  return judge_each_prefix(current, list);
}

static wr_verdict *judge_whole_list(const trial *current, const plan *list) {
  const wr_judge_observer *observer = &current->judge->observer;
  size_t count = list->flags.count;
  bool is_one_pass =
      count == list->setting_count + 1 && !(wr_passes_terms(list->flags) & WR_TERMS_RECIPE);
  wr_words before = current->request.module, output;
  note_suspect(current, list->flags, before, is_one_pass);
  if (observer->optimized && count > list->setting_count + 1 &&
      optimize(current, first_flags(list, count - 1), &before))
    return find_guilty_pass(current, list);
  wr_verdict *verdict = judge_prefix(current, list, count, before, NULL, &output);
  if (observer->optimized && output.count)
    observer->optimized(observer->context, list->flags.items[count - 1], before, output);
  // A pass may decline, or legalisation fail, only because an earlier pass broke the module.
  bool is_suspect = wr_verdict_is_finding(verdict) ||
                    (verdict->outcome == WR_OUTCOME(INCONCLUSIVE) && !output.count);
  if (is_one_pass || !is_suspect) return verdict;
  wr_verdict *blamed = find_guilty_pass(current, list);
  return wr_stepwise_verdict_stands(blamed) || !wr_verdict_is_finding(verdict) ? blamed : verdict;
}

static trial start_trial(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  return (trial){arena, judge, test_case,
                 .request = wr_case_tool_request(arena, test_case, WR_TOOL_OPTIMIZER)};
}

wr_verdict *wr_judge_input(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  trial current = start_trial(arena, judge, test_case);
  return check_input(&current);
}

wr_verdict *wr_judge_pipeline(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              const char *front_end) {
  trial current = start_trial(arena, judge, test_case);
  current.front_end = front_end;
  wr_verdict *refusal = check_input(&current);
  if (refusal) return refusal;
  current.equivalence = wr_equivalence_prepare(arena, test_case);
  wr_equivalence_limit_steps(current.equivalence, judge->step_limit);
  plan list = make_plan(&current, false);
  if (list.flags.count == list.setting_count)
    return check_output(&current, &list, 0, current.request.module);
  wr_verdict *verdict =
      judge->stepwise ? find_guilty_pass(&current, &list) : judge_whole_list(&current, &list);
  if (judge->activity) judge->activity->suspect_size = 0;
  return verdict;
}

wr_verdict *wr_judge_pair(wr_arena *arena, const wr_judge *judge, const wr_case *before,
                          wr_words after) {
  trial current = start_trial(arena, judge, before);
  wr_verdict *verdict = check_input(&current);
  if (verdict) return verdict;
  wr_strings passes = wr_case_passes(before);
  verdict = validate(&current, after, false, wr_passes_terms(passes));
  if (!verdict) {
    wr_equivalence *equivalence = wr_equivalence_prepare(arena, before);
    wr_equivalence_aim_at(equivalence, after);
    verdict = wr_equivalence_check(arena, equivalence, after, passes);
  }
  if (wr_verdict_is_finding(verdict) && !*verdict->culprit)
    wr_verdict_blame(arena, verdict, "the second module");
  return accuse(&current, verdict, (wr_strings){0}, current.request.module, after);
}
