// Runs one step, and says what it means when the tool gives nothing.
#include "core/judge/trial.h"
#include "core/tools/described/compiler.h"

static wr_verdict *judge_refusal(const wr_trial *trial, const wr_step *step, wr_refusal refusal,
                                 const char *program) {
  wr_arena *arena = trial->trace.arena;
  const char *message = refusal.message;
  if (step->may_refuse)
    return wr_verdict_create(arena, WR_OUTCOME(OK), "%s declined the input: %s", program,
                             refusal.complaint);
  switch (refusal.meaning) {
  case WR_REFUSES_FLAGS: return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s", message);
  case WR_REFUSES_VALID:
    return wr_verdict_finding(arena, WR_KIND(REJECTS_VALID), refusal.complaint, message);
  case WR_FINDS_INVALID:
    return wr_verdict_finding(arena, WR_KIND(INVALID_OUTPUT), refusal.complaint, message);
  case WR_FINDS_WRONG:
    return wr_verdict_finding(arena, WR_KIND(MISCOMPILE), refusal.complaint, message);
  case WR_REFUSES_INPUT:
    if (step->contract.clauses & WR_CLAUSE_KEEPS_INSTRUCTIONS)
      return wr_verdict_finding(
          arena, WR_KIND(ROUND_TRIP), refusal.complaint,
          wr_arena_format(arena, "the disassembly of a valid module does not assemble: %s",
                          refusal.complaint));
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s refuses it: %s", program, message);
  default:
    return wr_verdict_inconclusive(arena, WR_DOUBT(DECLINED), "%s declined: %s", program, message);
  }
}

// A compiler may fail in any way on what its description does not claim.
static wr_verdict *unless_unclaimed(wr_arena *arena, const wr_step *step, wr_words input,
                                    wr_verdict *verdict) {
  wr_kind kind = wr_verdict_kind(verdict);
  if (!step->compiler || !step->under_test ||
      !(wr_kind_is_death(kind) || kind == WR_KIND(REJECTS_VALID) ||
        verdict->doubt == WR_DOUBT(DECLINED)))
    return verdict;
  const wr_module *module = wr_module_parse(arena, input, NULL);
  const char *misfit = module ? wr_profile_misfit(arena, &step->compiler->profile, module) : NULL;
  return !misfit ? verdict
                 : wr_verdict_inconclusive(arena, WR_DOUBT(DECLINED), "%s does not take %s: %s",
                                           step->compiler->name, misfit, verdict->reason);
}

static wr_verdict *call(wr_trial *trial, const wr_step *step, const char *output, wr_bytes *data) {
  wr_trace *trace = &trial->trace;
  const wr_state *input = &trial->states[step->input];
  wr_tool_request request = wr_case_tool_request(&input->artifact, step->tool);
  request.passes = step->passes;
  wr_tool_result result = wr_trace_call(trace, request, input->file, output, false);
  trial->log = result.log;
  *data = wr_tool_output(step->tool, &result);
  const wr_step_run *run = trace->runs.items[trace->runs.count - 1];
  const char *program = step->under_test ? step->tool->name : run->command[0];
  wr_verdict *death = wr_trace_death(trace, &request, &result);
  if (death && !step->under_test && wr_verdict_is_finding(death))
    return wr_verdict_inconclusive(trace->arena, WR_DOUBT(NOT_UNDER_TEST),
                                   "%s, which is not under test, failed: %s", program,
                                   death->reason);
  if (death) return unless_unclaimed(trace->arena, step, request.module, death);
  wr_refusal refusal = wr_tool_refusal(trace->arena, &trace->judge->toolchain, &request, &result);
  if (refusal.meaning == WR_ACCEPTS) return NULL;
  wr_verdict *verdict = unless_unclaimed(trace->arena, step, request.module,
                                         judge_refusal(trial, step, refusal, program));
  if (!step->under_test && wr_verdict_is_finding(verdict)) wr_trial_share_blame(trial, verdict);
  verdict->log = (char *)result.log;
  return verdict;
}

static wr_verdict *call_again(wr_trial *trial, const wr_step *step, wr_bytes first) {
  wr_bytes second;
  wr_verdict *verdict = call(trial, step, "again.spv", &second);
  if (verdict) return verdict;
  if (!wr_bytes_equal(first, second))
    return wr_verdict_finding(trial->trace.arena, WR_KIND(NONDETERMINISM), "",
                              "two runs on the same module gave different output");
  trial->trace.runs.count--;
  return NULL;
}

wr_verdict *wr_trial_run(wr_trial *trial) {
  const wr_step *step = &trial->steps.list.items[trial->index];
  const wr_state *last = &trial->states[trial->index];
  wr_state *next = &trial->states[trial->index + 1];
  const char *file = step->tool->output_file;
  if (file && !strcmp(file, trial->states[0].file)) file = "again.spv";
  wr_bytes data;
  wr_verdict *verdict = call(trial, step, file, &data);
  if (verdict) return verdict;
  // The options and inputs that earlier steps have changed stay so.
  *next = *last;
  if (!file) return NULL;
  next->file = file;
  next->artifact.language = step->tool->gives;
  next->artifact.n_attachments = 0;
  wr_case_set_shader(&next->artifact, data);
  const wr_judge_observer *observer = &trial->trace.judge->observer;
  if (step->is_observed)
    observer->optimized(observer->context, step->sole_flag, wr_case_words(&last->artifact),
                        wr_case_words(&next->artifact));
  return step->runs_twice ? call_again(trial, step, data) : NULL;
}
