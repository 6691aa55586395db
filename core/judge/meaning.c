// Asks the checkers whether a step's output refines its reference.
#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/judge/languages/language.h"
#include "core/judge/trial.h"
#include "core/tools/passes/passes.h"

static bool gives_module(wr_trace *trace, wr_tool_request request, wr_words *module) {
  wr_tool_result result = wr_trace_call(trace, request, "", request.tool->output_file, false);
  trace->runs.count--;
  *module = result.module;
  return result.status == WR_ENDING(SUCCEEDED);
}

static wr_module_list modules_between(wr_arena *arena, void *context) {
  wr_trial *trial = context;
  wr_trace *trace = &trial->trace;
  const wr_step *step = &trial->steps.list.items[trial->index];
  const wr_artifact *input = &trial->states[step->input].artifact;
  wr_tool_request request = wr_case_tool_request(input, step->tool),
                  check = wr_case_tool_request(input, &wr_validator);
  wr_module_list modules = {0};
  WR_FOREACH(flag, &step->passes) {
    wr_strings passes = wr_pass_has(*flag, WR_PASS_RECIPE)
                            ? step->tool->split(arena, &trace->judge->toolchain, *flag)
                            : WR_STRINGS(*flag);
    WR_FOREACH(pass, &passes) {
      wr_words last = check.module, unused;
      if (wr_pass_clauses(*pass)) continue;
      WR_PUSH(arena, &request.passes, *pass);
      if (!gives_module(trace, request, &check.module)) return modules;
      if (!wr_words_equal(last, check.module) && gives_module(trace, check, &unused))
        WR_PUSH(arena, &modules, check.module);
    }
  }
  return modules;
}

static wr_memo *memo_of(wr_trial *trial, const wr_artifact *reference) {
  wr_arena *arena = trial->trace.arena;
  wr_map_value *slot = wr_map_insert(arena, trial->memos, wr_hash_bytes(wr_case_shader(reference)));
  if (!slot->pointer) slot->pointer = wr_arena_copy(arena, &(wr_memo){arena}, sizeof(wr_memo));
  return slot->pointer;
}

wr_verdict *wr_trial_compare(wr_trial *trial) {
  wr_arena *arena = trial->trace.arena;
  const wr_judge *judge = trial->trace.judge;
  const wr_step *step = &trial->steps.list.items[trial->index];
  const wr_artifact *reference = &trial->states[step->reference].artifact;
  wr_artifact *output = &trial->states[trial->index + 1].artifact;
  if (judge->ignores_meaning && trial->steps.keeps_meaning)
    return wr_verdict_inconclusive(arena, WR_DOUBT(NOT_RUN), "the shader was not run");
  if (!wr_language_can_run(reference->language))
    return wr_verdict_inconclusive(
        arena, WR_DOUBT(NO_REFERENCE),
        "the compiler's output was not compared with the source: there is "
        "no reference evaluator for %s",
        wr_rules_of(reference)->name);
  wr_question question = {reference,     output,      step->contract,
                          judge->effort, trial->hint, memo_of(trial, reference)};
  if (trial->hint) question.effort.prover = NULL;
  if (step->holds_several && step->reference == step->input) {
    question.modules_between = modules_between;
    question.context = trial;
  }
  wr_verdict *verdict = wr_refinement_check(arena, &question);
  wr_refinement_carry_inputs(arena, reference, output, step->contract);
  if (!wr_verdict_is_finding(verdict)) return verdict;
  if (reference->language == WR_LANGUAGE(SPIRV) &&
      reference->shader.data != wr_field_of_words(trial->trace.before).data)
    verdict->reference = reference->shader;
  if (step->compiler && step->under_test && step->reference > 0 &&
      !trial->steps.list.items[step->reference - 1].under_test)
    wr_trial_share_blame(trial, verdict);
  return step->under_test ? verdict : wr_trial_clear_way_back(trial, question, verdict);
}
