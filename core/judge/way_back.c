// Decides whether a translator or the way back from its output is at fault.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/judge/languages/spirv.h"
#include "core/judge/trial.h"
#include "core/tools/described/compiler.h"

// How many steps come before the way back.
static size_t tested_count(const wr_trial *trial) {
  size_t count = trial->index;
  while (count && !trial->steps.list.items[count - 1].under_test) count--;
  return count;
}

void wr_trial_share_blame(const wr_trial *trial, wr_verdict *verdict) {
  wr_arena *arena = trial->trace.arena;
  const wr_step *step = &trial->steps.list.items[trial->index];
  const wr_tool *tool =
      step->under_test ? trial->steps.list.items[step->reference - 1].tool : step->tool;
  wr_tool_request request = wr_case_tool_request(&trial->states[0].artifact, tool);
  const char *program = tool->command(arena, &request, "", NULL).items[0];
  verdict->symptom->tool =
      wr_arena_format(arena, "%s" WR_EITHER_TOOL "%s", tool->name, wr_path_name(program));
  verdict->reason = wr_arena_format(arena, "%s; the %s may be at fault instead", verdict->reason,
                                    step->under_test ? "peer" : "way back");
}

// NULL where there is none, or it gives no valid module.
static const wr_artifact *take_second_way(wr_trial *trial) {
  wr_trace *trace = &trial->trace;
  const wr_tool *tool = trial->steps.list.items[trial->index].compiler->second_way_back;
  if (!tool) return NULL;
  size_t length = trace->runs.count;
  const wr_state *input = &trial->states[0];
  wr_tool_result result = wr_trace_call(trace, wr_case_tool_request(&input->artifact, tool),
                                        input->file, tool->output_file, false);
  wr_artifact *module =
      wr_arena_copy(trace->arena, &trial->states[trial->index + 1].artifact, sizeof *module);
  wr_case_set_words(module, result.module);
  bool is_valid =
      result.status == WR_ENDING(SUCCEEDED) && !wr_ask_validator(trace, module, tool->output_file);
  trace->runs.count = length + is_valid;
  return is_valid ? module : NULL;
}

static wr_verdict *check_on(wr_arena *arena, wr_witness *witness, wr_artifact before,
                            const wr_artifact *after, wr_contract contract) {
  before.n_inputs = 1;
  before.inputs = &witness->input;
  return wr_refinement_check(arena, &(wr_question){&before, after, contract});
}

static wr_verdict *not_under_test(wr_arena *arena, const wr_verdict *verdict, const char *reason) {
  return wr_verdict_inconclusive(arena, WR_DOUBT(NOT_UNDER_TEST),
                                 "what came back is wrong (%s), but %s", verdict->reason, reason);
}

// The translator is named only if both ways back give the same wrong result.
static wr_verdict *ask_second_way(wr_trial *trial, wr_question question, wr_verdict *verdict) {
  wr_arena *arena = trial->trace.arena;
  wr_witness *witness = verdict->witness;
  const wr_artifact *second = witness ? take_second_way(trial) : NULL;
  const wr_verdict *own =
      second ? check_on(arena, witness, *question.before, second, question.contract) : NULL;
  if (own && own->outcome == WR_OUTCOME(OK))
    return not_under_test(arena, verdict, "a second way back is right: the first may be at fault");
  if (own && wr_verdict_is_finding(own) && !strcmp(own->reason, verdict->reason))
    verdict->reason = wr_arena_format(arena, "%s, by either way back", verdict->reason);
  else
    wr_trial_share_blame(trial, verdict);
  return verdict;
}

wr_verdict *wr_trial_spare_way_back(wr_trial *trial, wr_verdict *verdict) {
  const wr_step *steps = trial->steps.list.items, *last = &steps[trial->steps.list.count - 1];
  size_t tested = tested_count(trial);
  const wr_artifact *translation = &trial->states[tested].artifact;
  // Passes would need the module.
  if (verdict->outcome != WR_OUTCOME(INCONCLUSIVE) || steps[trial->index].under_test || !tested ||
      !last->compiler || !steps[tested - 1].tool->output_file ||
      !wr_language_can_run(translation->language) || trial->trace.judge->ignores_meaning)
    return verdict;
  wr_arena *arena = trial->trace.arena;
  wr_verdict *own =
      wr_refinement_check(arena, &(wr_question){&trial->states[0].artifact, translation,
                                                last->contract, trial->trace.judge->effort});
  if (own->outcome == WR_OUTCOME(INCONCLUSIVE)) return verdict;
  own->log = wr_string_from_bytes(arena, wr_case_shader(translation));
  return own;
}

wr_verdict *wr_trial_clear_way_back(wr_trial *trial, wr_question question, wr_verdict *verdict) {
  wr_arena *arena = trial->trace.arena;
  size_t tested = tested_count(trial);
  bool is_at_hand = tested && trial->steps.list.items[tested - 1].tool->output_file;
  const wr_artifact *translation = &trial->states[tested].artifact;
  if (!is_at_hand || !wr_language_can_run(translation->language) || !verdict->witness) {
    verdict = ask_second_way(trial, question, verdict);
  } else {
    wr_verdict *own =
        check_on(arena, verdict->witness, *question.before, translation, question.contract);
    if (!wr_verdict_is_finding(own))
      return wr_trial_spare_way_back(
          trial, not_under_test(arena, verdict,
                                own->outcome == WR_OUTCOME(OK)
                                    ? "what went there is not: the way back may be at fault"
                                    : own->reason));
    verdict = own;
  }
  if (is_at_hand) verdict->log = wr_string_from_bytes(arena, wr_case_shader(translation));
  return verdict;
}
