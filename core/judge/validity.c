// Holds a case's shader, and each step's output, to the rules of its language.
#include "core/base/hash.h"
#include "core/judge/languages/language.h"
#include "core/judge/trial.h"
#include "core/spirv/module.h"
#include "core/tools/options.h"
#include "core/tools/passes/passes.h"

static wr_verdict *validate(wr_trial *trial, wr_state *state, wr_validation validation) {
  const wr_language_rules *rules = wr_rules_of(&state->artifact);
  validation.file = state->file;
  return trial->steps.validates && rules->validate
             ? rules->validate(&trial->trace, &state->artifact, validation)
             : NULL;
}

static wr_verdict *check_rules(wr_trial *trial, const wr_state *state, wr_validation validation) {
  const wr_language_rules *rules = wr_rules_of(&state->artifact);
  return trial->steps.keeps_meaning && rules->check_rules
             ? rules->check_rules(&trial->trace, &state->artifact, validation)
             : NULL;
}

wr_verdict *wr_trial_validate_input(wr_trial *trial) {
  wr_state *input = &trial->states[0];
  wr_validation validation = {.may_be_illegal = trial->steps.legalizes};
  wr_verdict *verdict = validate(trial, input, validation);
  if (!verdict) return check_rules(trial, input, validation);
  if (!wr_is_complaint(verdict)) return verdict;
  wr_verdict *refusal = wr_verdict_create(trial->trace.arena, WR_OUTCOME(BAD_INPUT),
                                          "the module is not valid for %s: %s",
                                          input->artifact.target_env, verdict->reason);
  refusal->log = verdict->log;
  return refusal;
}

static bool drop_option(wr_arena *arena, wr_artifact *artifact, const char *dropped) {
  wr_strings options = wr_case_options(artifact), kept = {0};
  WR_FOREACH(option, &options) {
    if (strcmp(*option, dropped)) WR_PUSH(arena, &kept, *option);
  }
  wr_case_set_options(artifact, kept);
  return kept.count < options.count;
}

// Legalisation repairs what it can and promises nothing, so what is left is the fault of the front
// end, if the case has one.
static wr_verdict *validate_as_legal(wr_trial *trial, wr_state *output, wr_validation validation) {
  if (!drop_option(trial->trace.arena, &output->artifact, WR_BEFORE_LEGALIZATION)) return NULL;
  trial->trace.runs.count--;
  wr_verdict *verdict = validate(trial, output, validation);
  if (!wr_is_complaint(verdict)) return verdict;
  if (trial->states[0].artifact.language == output->artifact.language)
    return wr_verdict_inconclusive(trial->trace.arena, WR_DOUBT(NOT_LEGALIZED),
                                   "legalisation leaves the module invalid: %s", verdict->reason);
  return wr_trace_blame(&trial->trace, verdict, trial->steps.list.items[0].tool->name,
                        (wr_strings){0});
}

// Wrong code must not hide behind a breach that leaves the output fit to run, and may be common.
static wr_verdict *look_behind(wr_trial *trial, const wr_step *step, wr_verdict *breach) {
  if (step->reference == WR_NO_ARTIFACT) return breach;
  wr_verdict *meaning = wr_trial_compare(trial);
  if (wr_verdict_kind(meaning) == WR_KIND(MISCOMPILE) && meaning->witness) return meaning;
  if (meaning->outcome == WR_OUTCOME(OK) && step->compiler)
    breach->reason = wr_arena_format(trial->trace.arena, "%s Apart from that, %s", breach->reason,
                                     meaning->reason);
  return breach;
}

// The trial has a hint while it looks for the pass that made wrong code.
static wr_verdict *check_output_rules(wr_trial *trial, const wr_step *step, const wr_state *output,
                                      wr_validation validation) {
  wr_verdict *breach = check_rules(trial, output, validation);
  if (!wr_is_complaint(breach)) return breach;
  return step->under_test && !trial->hint ? look_behind(trial, step, breach) : NULL;
}

// Empty if there are none.
static wr_words without_repeated_decorations(wr_arena *arena, wr_words words) {
  wr_module *module = wr_module_parse(arena, words, NULL);
  if (!module) return WR_NO_WORDS;
  size_t count = module->instruction_count;
  wr_map seen = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode != SpvOpDecorate && each->opcode != SpvOpMemberDecorate) continue;
    uint64_t hash = wr_hash_bytes(wr_words_as_bytes(wr_instruction_operands(each)));
    if (wr_map_insert(arena, &seen, wr_hash_combine(hash, each->opcode))->number++)
      wr_instruction_remove(each);
  }
  return module->instruction_count < count ? wr_module_write(arena, module) : WR_NO_WORDS;
}

// A decoration that stands twice changes no meaning.
static wr_verdict *look_behind_repetition(wr_trial *trial, const wr_step *step, wr_state *output,
                                          wr_validation validation, wr_verdict *complaint) {
  wr_state as_written = *output;
  wr_words words =
      without_repeated_decorations(trial->trace.arena, wr_case_words(&output->artifact));
  if (!words.count) return complaint;
  wr_case_set_words(&output->artifact, words);
  size_t length = trial->trace.runs.count;
  bool is_valid = !validate(trial, output, validation);
  trial->trace.runs.count = length;
  wr_verdict *verdict = is_valid ? look_behind(trial, step, complaint) : complaint;
  if (verdict == complaint) *output = as_written;
  return verdict;
}

wr_verdict *wr_trial_validate_output(wr_trial *trial) {
  const wr_step *step = &trial->steps.list.items[trial->index];
  const wr_artifact *input = &trial->states[step->input].artifact;
  const wr_artifact *last = &trial->states[trial->index].artifact;
  wr_state *output = &trial->states[trial->index + 1];
  if (!step->legalizes && !last->n_attachments &&
      wr_bytes_equal(wr_case_shader(last), wr_case_shader(&output->artifact)))
    return NULL;
  // The output is held against the module before the first pass, whose layout is then gone.
  unsigned new_layout = wr_passes_contract(step->passes).clauses & WR_CLAUSE_CHANGES_LAYOUT;
  wr_validation validation = {.previous = input,
                              .clauses = step->contract.clauses | new_layout,
                              .may_be_illegal = trial->steps.legalizes &&
                                                input->language != output->artifact.language,
                              .must_be_legal = step->legalizes,
                              .is_optimized = step->contract.passes.count};
  wr_verdict *verdict = validate(trial, output, validation);
  if (!verdict && step->legalizes) {
    verdict = validate_as_legal(trial, output, validation);
    if (verdict)
      return verdict->doubt == WR_DOUBT(NOT_LEGALIZED) ? look_behind(trial, step, verdict)
                                                       : verdict;
  }
  if (!verdict) return check_output_rules(trial, step, output, validation);
  if (!wr_is_complaint(verdict)) return verdict;
  if (wr_trial_is_halfway(trial, verdict)) return wr_trial_await_repair(trial, verdict);
  if (wr_trial_inherits_illegality(trial, verdict))
    return wr_verdict_inconclusive(trial->trace.arena, WR_DOUBT(NOT_LEGALIZED),
                                   "the module was not legal, and is now invalid: %s",
                                   verdict->reason);
  if (!step->under_test)
    return wr_verdict_inconclusive(
        trial->trace.arena, WR_DOUBT(NOT_UNDER_TEST),
        "a module is invalid (%s), but the command that wrote it is not under test",
        verdict->reason);
  if (step->compiler && !step->tool->call)
    return look_behind_repetition(trial, step, output, validation, verdict);
  wr_tool_request request = wr_case_tool_request(input, step->tool);
  request.passes = step->passes;
  return step->tool->review ? step->tool->review(trial->trace.arena, &request,
                                                 wr_case_words(&output->artifact), verdict)
                            : verdict;
}
