// The loop: run a step, validate its output, and compare it with its reference. A list of passes is
// first taken in as few steps as its contracts allow, and one by one only to find the guilty pass.
#include "core/judge/judge.h"

#include "core/base/file.h"
#include "core/case/message.h"
#include "core/judge/languages/language.h"
#include "core/judge/trial.h"
#include "core/tools/described/compiler.h"
#include "core/tools/described/failure.h"
#include "core/tools/passes/passes.h"
#include "core/tools/stock.h"

// What the comparisons so far have shown, none of them a finding that ends the trial.
typedef struct {
  wr_verdict *settled;     // Of the earlier references together.
  wr_verdict *latest;      // Of the current one.
  wr_verdict *speculation; // It is mostly harmless, and must not hide what a later step does.
} progress;

// A source that nothing can run limits what an ok says, but the later steps were still checked.
static wr_verdict *combine(wr_arena *arena, wr_verdict *first, wr_verdict *second) {
  if (!first || !second) return first ? first : second;
  if (first->doubt == WR_DOUBT(NO_REFERENCE)) {
    if (second->outcome == WR_OUTCOME(OK))
      second->reason = wr_arena_format(arena, "%s; %s", second->reason, first->reason);
    return second;
  }
  if (first->outcome != WR_OUTCOME(OK) || second->outcome != WR_OUTCOME(OK)) {
    if (first->outcome == WR_OUTCOME(OK)) return second;
    for (size_t i = 0; i < second->n_unchecked; i++)
      WR_FIELD_APPEND(arena, first, unchecked, second->unchecked[i]);
    return first;
  }
  wr_verdict *weaker = second->assurance < first->assurance ? second : first;
  weaker->compared_share = WR_MIN(first->compared_share, second->compared_share);
  weaker->reached_share = WR_MIN(first->reached_share, second->reached_share);
  return weaker;
}

// A compiler owes nothing but to stay alive on what is not its language. Source that a user gives
// is taken on trust but for plain mistakes, because wringer knows only a part of the language.
static wr_verdict *unless_ill_formed(wr_arena *arena, const wr_artifact *source,
                                     wr_verdict *verdict) {
  const wr_language_rules *rules = wr_rules_of(source);
  bool is_refusal = wr_verdict_kind(verdict) == WR_KIND(REJECTS_VALID);
  if (!rules->doubt || !wr_verdict_is_finding(verdict) || *verdict->symptom->pass ||
      wr_kind_is_death(wr_verdict_kind(verdict)))
    return verdict;
  const char *doubt = rules->doubt(arena, source, !source->may_be_ill_formed && !is_refusal);
  return !doubt ? verdict
                : wr_verdict_inconclusive(
                      arena, WR_DOUBT(BREAKS_RULE), "%s %s, but the source may not be %s: %s",
                      verdict->symptom->tool, is_refusal ? "refuses it" : "gives wrong output",
                      rules->name, doubt);
}

static wr_verdict *sign(wr_trial *trial, const wr_step *step, wr_verdict *verdict) {
  const wr_artifact *output = &trial->states[trial->index + 1].artifact;
  wr_trace_blame(&trial->trace, verdict, step->author ? step->author : step->tool->name,
                 step->passes);
  if (wr_verdict_is_finding(verdict) && output->language == WR_LANGUAGE(SPIRV) &&
      step->tool->output_file)
    verdict->after = output->shader;
  return wr_trace_close(&trial->trace,
                        unless_ill_formed(trial->trace.arena, &trial->states[0].artifact, verdict));
}

static void begin_step(wr_trial *trial, const wr_step *step) {
  wr_trace *trace = &trial->trace;
  trial->states[trial->index].trace_length = trace->runs.count;
  if (step->repeats_last) trace->runs.count = trial->states[step->input].trace_length;
  trace->holds_several = step->holds_several;
  if (!trial->steps.keeps_meaning && step->reference == WR_NO_ARTIFACT) return;
  trace->passes = step->passes;
  int from = step->repeats_last   ? (int)trial->index
             : step->passes.count ? step->input
                                  : WR_MAX(step->reference, 0);
  const wr_artifact *before = &trial->states[from].artifact;
  trace->before = before->language == WR_LANGUAGE(SPIRV) ? wr_case_words(before) : WR_NO_WORDS;
}

// Returns a verdict only if it ends the trial.
static wr_verdict *take_step(wr_trial *trial, progress *so_far) {
  const wr_step *step = &trial->steps.list.items[trial->index];
  begin_step(trial, step);
  wr_verdict *verdict = wr_trial_run(trial);
  if (!verdict && step->tool->output_file) verdict = wr_trial_validate_output(trial);
  if (verdict) return sign(trial, step, wr_trial_spare_way_back(trial, verdict));
  if (step->reference == WR_NO_ARTIFACT) return NULL;
  bool has_same_reference = trial->index && step[-1].reference == step->reference;
  if (has_same_reference &&
      wr_words_equal(trial->trace.before, wr_case_words(&trial->states[trial->index + 1].artifact)))
    return NULL;
  if (!has_same_reference)
    so_far->settled = combine(trial->trace.arena, so_far->settled, so_far->latest);
  so_far->latest = verdict = sign(trial, step, wr_trial_compare(trial));
  if (!wr_verdict_is_finding(verdict)) return NULL;
  if (wr_verdict_kind(verdict) != WR_KIND(INTRODUCED_UB) || verdict->blames_several) return verdict;
  if (!so_far->speculation) so_far->speculation = verdict;
  so_far->latest = NULL;
  return NULL;
}

static wr_verdict *take_steps(wr_trial *trial) {
  wr_arena *arena = trial->trace.arena;
  wr_verdict *verdict = trial->trusts_input ? NULL : wr_trial_validate_input(trial);
  if (verdict) return wr_trace_close(&trial->trace, verdict);
  progress so_far = {0};
  for (; trial->index < trial->steps.list.count && !verdict; trial->index++)
    verdict = take_step(trial, &so_far);
  if (verdict && (wr_verdict_is_finding(verdict) || verdict->blames_several)) return verdict;
  if (so_far.speculation || verdict) return so_far.speculation ? so_far.speculation : verdict;
  verdict = combine(arena, so_far.settled, so_far.latest);
  const wr_tool *last = trial->steps.list.items[trial->index - 1].tool;
  const wr_compiler *compiler = trial->steps.list.items[trial->index - 1].compiler;
  if (!verdict && compiler && compiler->device)
    verdict = wr_verdict_create(arena, WR_OUTCOME(OK), "%s %s", last->name,
                                wr_command_complaint(arena, trial->log));
  if (!verdict)
    verdict = wr_verdict_create(arena, WR_OUTCOME(OK), "%s accepted the input%s", last->name,
                                !trial->steps.validates ? ""
                                : last->output_file     ? ", and its output is valid"
                                                        : ", and gives no output to compare");
  trial->trace.holds_several = false;
  return wr_trace_close(&trial->trace, verdict);
}

// Validation may also give a module the options that it needs.
static bool deserved_trust(wr_trial *trial) {
  size_t option_count = trial->states[0].artifact.n_options;
  return !wr_trial_validate_input(trial) && trial->states[0].artifact.n_options == option_count;
}

static wr_verdict *try_at(wr_trial trial, const wr_case *test_case, wr_grain grain) {
  wr_arena *arena = trial.trace.arena;
  wr_error error;
  if (!wr_case_steps(arena, trial.trace.judge, test_case, grain, &trial.steps, &error))
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s", error.message);
  trial.states = WR_NEW_ARRAY(arena, wr_state, trial.steps.list.count + 1);
  wr_tool_request first = wr_case_tool_request(test_case, &wr_given_tool);
  trial.states[0] = (wr_state){*test_case, wr_request_files(arena, &first).items[0].name};
  wr_trial untouched = trial;
  wr_verdict *verdict = take_steps(&trial);
  if (trial.trace.folder) wr_folder_remove(trial.trace.folder);
  if (!trial.trusts_input || verdict->outcome == WR_OUTCOME(OK) || deserved_trust(&untouched))
    return verdict;
  return try_at((wr_trial){{arena, trial.trace.judge}, .memos = &(wr_map){0}}, test_case, grain);
}

static bool is_excused(const wr_verdict *verdict) {
  return verdict->doubt == WR_DOUBT(MISUSED) || verdict->doubt == WR_DOUBT(DECLINED) ||
         verdict->doubt == WR_DOUBT(EXCUSED) || verdict->doubt == WR_DOUBT(NOT_LEGALIZED);
}

static bool is_about_input(const wr_verdict *verdict) {
  return verdict->outcome == WR_OUTCOME(BAD_INPUT) || verdict->doubt == WR_DOUBT(BREAKS_RULE);
}

wr_verdict *wr_verdict_after_blame(wr_verdict *whole, wr_verdict *stepwise) {
  return wr_verdict_is_finding(stepwise) || is_excused(stepwise) || is_about_input(stepwise) ||
                 !wr_verdict_is_finding(whole)
             ? stepwise
             : whole;
}

// A recipe holds passes that have no flag, so its split may not show what the recipe shows.
static wr_verdict *try_one_by_one(wr_trial trial, const wr_case *test_case) {
  bool has_recipe = test_case->language == WR_LANGUAGE(HLSL) ||
                    wr_passes_have(wr_case_passes(test_case), WR_PASS_RECIPE);
  wr_verdict *by_pass = try_at(trial, test_case, WR_BY_PASS);
  bool is_speculation = wr_verdict_kind(by_pass) == WR_KIND(INTRODUCED_UB);
  if (!has_recipe || (*by_pass->symptom->pass && !is_speculation) ||
      by_pass->doubt == WR_DOUBT(EXCUSED))
    return by_pass;
  wr_verdict *by_flag = try_at(trial, test_case, WR_BY_FLAG);
  return is_speculation && wr_verdict_kind(by_flag) == WR_KIND(INTRODUCED_UB) ? by_pass : by_flag;
}

wr_verdict *wr_judge_case(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  if (test_case->task == WR_TASK(OPTIMIZE) && !*test_case->compiler &&
      (test_case->language == WR_LANGUAGE(OPENCL_C) ||
       test_case->language == WR_LANGUAGE(SPIRV_ASSEMBLY)))
    return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED),
                                   "this toolchain does not compile %s",
                                   wr_rules_of(test_case)->name);
  wr_trial trial = {{arena, judge}, .memos = &(wr_map){0}};
  if (judge->stepwise) return try_one_by_one(trial, test_case);
  wr_trial first = trial;
  first.trusts_input = judge->trusts_input;
  wr_verdict *whole = try_at(first, test_case, WR_BY_CONTRACT);
  // A pass may decline, or legalisation fail, only because an earlier pass broke the module.
  if (!whole->blames_several || !(wr_verdict_is_finding(whole) || is_excused(whole))) return whole;
  // Its output has been validated by the laxer rules and compared, which is enough for a search.
  if (judge->effort.is_quick && whole->doubt == WR_DOUBT(NOT_LEGALIZED)) return whole;
  trial.hint = whole->witness ? whole->witness->input : NULL;
  wr_verdict *stepwise = try_one_by_one(trial, test_case);
  // The hint stands in for the solver there.
  if (whole->witness && stepwise->witness)
    stepwise->witness->from_solver = whole->witness->from_solver;
  return wr_verdict_after_blame(whole, stepwise);
}
