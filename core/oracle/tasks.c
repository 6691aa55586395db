#include "core/oracle/tasks.h"

#include "core/case/message.h"
#include "core/oracle/tasks/linking.h"
#include "core/oracle/tasks/round_trip.h"

// The verdict for a tool that died or declined, and NULL for one that succeeded.
static wr_verdict *unless_succeeded(wr_arena *arena, wr_tool tool, const wr_tool_result *result) {
  if (result->status != WR_TOOL_DECLINED) return wr_tool_failure_verdict(arena, tool, result);
  wr_verdict *verdict =
      wr_verdict_create(arena, WR_OUTCOME(OK), "%s declined the input: %s", wr_tool_culprit(tool),
                        wr_verdict_generalize(arena, result->log));
  verdict->log = wr_arena_string(arena, result->log);
  return verdict;
}

static wr_verdict *judge_survival(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                  wr_tool tool) {
  wr_tool_request request = wr_case_tool_request(arena, test_case, tool);
  if (tool == WR_TOOL_PASS_LISTER) request.passes = wr_case_passes(test_case);
  wr_tool_result result = wr_toolchain_run(arena, &judge->toolchain, &request);
  wr_verdict *verdict = unless_succeeded(arena, tool, &result);
  return verdict ? verdict
                 : wr_verdict_create(arena, WR_OUTCOME(OK), "%s accepted the input",
                                     wr_tool_culprit(tool));
}

static wr_tool_result run_on(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                             wr_tool tool, wr_words module) {
  wr_tool_request request = wr_case_tool_request(arena, test_case, tool);
  request.module = module;
  return wr_toolchain_run(arena, &judge->toolchain, &request);
}

static wr_verdict *judge_reassembly(wr_arena *arena, const wr_judge *judge,
                                    const wr_case *test_case, const char *text) {
  wr_tool_request request = wr_case_tool_request(arena, test_case, WR_TOOL_ASSEMBLER);
  request.source = (wr_bytes){(const uint8_t *)text, strlen(text)};
  wr_tool_result again = wr_toolchain_run(arena, &judge->toolchain, &request);
  wr_verdict *verdict = wr_tool_failure_verdict(arena, WR_TOOL_ASSEMBLER, &again);
  if (verdict) return verdict;
  if (again.status == WR_TOOL_SUCCEEDED) {
    verdict = wr_round_trip_compare(arena, wr_case_words(test_case), again.module,
                                    wr_strings_contain(request.options, "--reorder-blocks"));
  } else {
    // The linked and the stock assembler give the place in different forms.
    const char *cause = wr_verdict_generalize(arena, again.log + strspn(again.log, "0123456789: "));
    verdict = wr_verdict_create_finding(
        arena, WR_KIND(ROUND_TRIP), wr_tool_culprit(WR_TOOL_DISASSEMBLER), cause,
        wr_arena_format(arena, "the disassembly of a valid module does not assemble: %s", cause));
    verdict->log = wr_arena_string(arena, again.log);
  }
  verdict->before = test_case->shader;
  verdict->after = wr_field_of_words(again.module);
  return verdict;
}

static wr_verdict *judge_disassembly(wr_arena *arena, const wr_judge *judge,
                                     const wr_case *test_case) {
  wr_words module = wr_case_words(test_case);
  wr_tool_result printed = run_on(arena, judge, test_case, WR_TOOL_DISASSEMBLER, module);
  wr_verdict *verdict = unless_succeeded(arena, WR_TOOL_DISASSEMBLER, &printed);
  if (verdict) return verdict;
  // The text of an invalid module need not assemble: it may define an id twice, for one.
  wr_tool_result checked = run_on(arena, judge, test_case, WR_TOOL_VALIDATOR, module);
  verdict = wr_tool_failure_verdict(arena, WR_TOOL_VALIDATOR, &checked);
  if (verdict) return verdict;
  if (checked.status == WR_TOOL_DECLINED)
    return wr_verdict_create(arena, WR_OUTCOME(OK), "the invalid module was disassembled");
  return judge_reassembly(arena, judge, test_case, printed.text);
}

static wr_words part_to_link(wr_arena *arena, const wr_case *test_case, size_t index) {
  return index ? wr_words_from_bytes(arena, wr_field_bytes(test_case->attachments[index - 1]->data))
               : wr_case_words(test_case);
}

// Valid modules may be at odds in ways that a linker need not see, such as a stage and an imported
// function's opcodes. Only some faults are surely its own.
static wr_verdict *judge_linked(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                wr_words linked) {
  wr_tool_result checked = run_on(arena, judge, test_case, WR_TOOL_VALIDATOR, linked);
  if (checked.status == WR_TOOL_SUCCEEDED)
    return wr_verdict_create(arena, WR_OUTCOME(OK), "the linked module is valid");
  wr_verdict *verdict = wr_tool_failure_verdict(arena, WR_TOOL_VALIDATOR, &checked);
  if (verdict) return verdict;
  wr_words *parts = WR_NEW_ARRAY(arena, wr_words, test_case->n_attachments + 1);
  for (size_t i = 0; i <= test_case->n_attachments; i++)
    parts[i] = part_to_link(arena, test_case, i);
  const char *fault = wr_find_linker_fault(arena, parts, test_case->n_attachments + 1, linked);
  verdict = fault ? wr_verdict_create_finding(
                        arena, WR_KIND(INVALID_OUTPUT), wr_tool_culprit(WR_TOOL_LINKER), fault,
                        wr_arena_format(arena, "in the linked module, %s", fault))
                  : wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE),
                                      "the linked module is invalid, which its parts may cause: %s",
                                      wr_verdict_generalize(arena, checked.log));
  verdict->log = wr_arena_string(arena, checked.log);
  verdict->after = wr_field_of_words(linked);
  return verdict;
}

static wr_verdict *judge_linking(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  for (size_t i = 0; i <= test_case->n_attachments; i++) {
    wr_words module = part_to_link(arena, test_case, i);
    wr_tool_result checked = run_on(arena, judge, test_case, WR_TOOL_VALIDATOR, module);
    if (checked.status == WR_TOOL_DECLINED)
      return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "module %zu to link is invalid: %s",
                               i + 1, wr_verdict_generalize(arena, checked.log));
    if (checked.status != WR_TOOL_SUCCEEDED)
      return wr_tool_failure_verdict(arena, WR_TOOL_VALIDATOR, &checked);
  }
  wr_tool_result linked = run_on(arena, judge, test_case, WR_TOOL_LINKER, wr_case_words(test_case));
  wr_verdict *verdict = unless_succeeded(arena, WR_TOOL_LINKER, &linked);
  return verdict ? verdict : judge_linked(arena, judge, test_case, linked.module);
}

wr_verdict *wr_judge_task(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  switch (test_case->task) {
  case WR_TASK(VALIDATE): return judge_survival(arena, judge, test_case, WR_TOOL_VALIDATOR);
  case WR_TASK(PARSE): return judge_survival(arena, judge, test_case, WR_TOOL_PARSER);
  case WR_TASK(ASSEMBLE): return judge_survival(arena, judge, test_case, WR_TOOL_ASSEMBLER);
  case WR_TASK(PARSE_FLAGS): return judge_survival(arena, judge, test_case, WR_TOOL_PASS_LISTER);
  case WR_TASK(DISASSEMBLE): return judge_disassembly(arena, judge, test_case);
  case WR_TASK(LINK): return judge_linking(arena, judge, test_case);
  default:
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "unknown task %d", (int)test_case->task);
  }
}
