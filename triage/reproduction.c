// The commands are those of the verdict's trace. Only the first files need more thought.
#include "triage/reproduction.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/judge/steps.h"
#include "core/spirv/module.h"
#include "core/tools/stock.h"
#include "triage/json.h"

typedef struct {
  wr_arena *arena;
  const wr_worker_settings *tested;
  wr_case test_case; // With the module as the commands so far leave it.
  const wr_verdict *verdict;
  wr_reproduction result;
} planner;

static void add_file(planner *plan, wr_tool_file file) {
  wr_bytes data = file.data;
  bool is_lines = data.size && data.data[data.size - 1] == '\n';
  // A compiler does not care about the last line break; the assembler under test might.
  bool may_add_break = plan->test_case.task == WR_TASK(OPTIMIZE);
  const char *text = NULL;
  if (wr_json_is_plain_text(data) && (is_lines || may_add_break))
    text = wr_arena_format(plan->arena, "%s%s", wr_string_from_bytes(plan->arena, data),
                           is_lines ? "" : "\n");
  WR_PUSH(plan->arena, &plan->result.files, {file.name, text, data});
}

static void add_step(planner *plan, wr_strings arguments, const char *remark) {
  wr_reproduction_step step = {.remark = remark};
  WR_APPEND(plan->arena, &step.arguments, arguments.items, arguments.count);
  if (arguments.count) WR_PUSH(plan->arena, &plan->result.steps, step);
}

// Assembling can change ids and the header, and with them the bug, so the text is put to the test.
static bool add_module_as_text(planner *plan, const char *name, wr_strings disassembler_options) {
  wr_arena *arena = plan->arena;
  wr_toolchain toolchain = wr_worker_toolchain(plan->tested);
  wr_tool_request request = wr_case_tool_request(&plan->test_case, &wr_disassembler);
  request.options = disassembler_options;
  wr_tool_result text = wr_toolchain_run(arena, &toolchain, &request);
  if (text.status != WR_ENDING(SUCCEEDED) || request.module.count < WR_HEADER_WORDS) return false;
  request = (wr_tool_request){
      &wr_assembler, wr_target_env_for_version(request.module.items[1], false),
      WR_STRINGS("--preserve-numeric-ids"), .source = wr_string_as_bytes(text.text)};
  if (!wr_json_is_plain_text(request.source)) return false;
  wr_case reassembled = plan->test_case;
  wr_case_set_words(&reassembled, wr_toolchain_run(arena, &toolchain, &request).module);
  wr_worker_settings worker = wr_verdict_kind(plan->verdict) == WR_KIND(HANG)
                                  ? wr_worker_impatient(plan->tested)
                                  : *plan->tested;
  if (!wr_symptom_equal(wr_judge_safely(arena, &worker, &reassembled)->symptom,
                        plan->verdict->symptom))
    return false;
  add_file(plan, (wr_tool_file){"shader.spvasm", request.source});
  add_step(plan, wr_assembler.command(arena, &request, "shader.spvasm", name), "");
  plan->test_case = reassembled;
  return true;
}

static void add_files(planner *plan) {
  wr_steps steps;
  wr_judge judge = {wr_worker_toolchain(plan->tested)};
  if (!wr_case_steps(plan->arena, &judge, &plan->test_case, WR_BY_CONTRACT, &steps, NULL)) return;
  wr_tool_request first = wr_case_tool_request(&plan->test_case, steps.list.items[0].tool);
  wr_tool_files files = wr_request_files(plan->arena, &first);
  // Text is no way to hand over a module whose trouble is its text.
  bool may_be_text = first.module.count && first.tool->gives != WR_LANGUAGE(SPIRV_ASSEMBLY);
  bool is_text =
      may_be_text && add_module_as_text(plan, files.items[0].name, WR_STRINGS("--no-header"));
  plan->result.needs_numeric_ids = first.module.count && !is_text;
  if (may_be_text && !is_text)
    is_text = add_module_as_text(plan, files.items[0].name, WR_STRINGS("--no-header", "--raw-id"));
  for (size_t i = is_text; i < files.count; i++) add_file(plan, files.items[i]);
}

// What a pass does with freed memory depends on whether the validator used the heap before it.
static bool depends_on_validation(const planner *plan) {
  wr_kind kind = wr_verdict_kind(plan->verdict);
  if (wr_kind_is_runaway(kind) || !plan->verdict->n_passes || *plan->test_case.compiler)
    return false;
  wr_toolchain stock = wr_worker_toolchain(plan->tested);
  stock.prefix = wr_toolchain_prefix(&stock);
  wr_tool_request request = wr_case_tool_request(&plan->test_case, &wr_optimizer);
  request.passes = WR_FIELD_STRINGS(plan->verdict, passes);
  if (!request.module.count) return false;
  wr_ending as_judged = wr_toolchain_run(plan->arena, &stock, &request).status;
  request.validates_first = true;
  return wr_toolchain_run(plan->arena, &stock, &request).status != as_judged;
}

static const char *remark_on(const wr_step_run *run, wr_kind kind) {
  switch (run->ending) {
  case WR_ENDING(SUCCEEDED): return run->is_validation ? "passes" : "";
  case WR_ENDING(DECLINED):
    return kind == WR_KIND(REJECTS_VALID) ? "refuses a valid shader" : "fails";
  case WR_ENDING(TIMED_OUT): return "does not end";
  default: return kind == WR_KIND(OUT_OF_MEMORY) ? "runs out of memory" : "crashes";
  }
}

// Where every command succeeds, one more has to show what is wrong.
static void add_evidence(planner *plan, wr_strings outputs, const char *source) {
  const char *last = outputs.items[outputs.count - 1];
  switch (wr_verdict_kind(plan->verdict)) {
  case WR_KIND(NONDETERMINISM):
    add_step(plan, WR_STRINGS("cmp", outputs.items[outputs.count - 2], last), "may differ");
    break;
  case WR_KIND(ROUND_TRIP):
    add_step(plan, WR_STRINGS("cmp", "-l", "-i", "20", "shader.spv", last),
             "they differ in more than their ids");
    break;
  default:
    add_step(plan, source ? WR_STRINGS("cat", source) : WR_STRINGS("spirv-dis", last),
             "shows the wrong code");
  }
}

wr_reproduction wr_reproduction_plan(wr_arena *arena, const wr_worker_settings *tested,
                                     const wr_case *test_case, const wr_verdict *verdict) {
  planner plan = {arena, tested, *test_case, verdict};
  add_files(&plan);
  bool skips_validation = depends_on_validation(&plan), has_failed = false;
  wr_strings outputs = {0};
  const char *source = NULL;
  for (size_t i = 0; i < verdict->n_trace; i++) {
    const wr_step_run *run = verdict->trace[i];
    wr_strings command = WR_FIELD_STRINGS(run, command);
    if (skips_validation && !run->is_validation)
      WR_INSERT_AT(arena, &command, 1, "--skip-validation");
    add_step(&plan, command, remark_on(run, wr_verdict_kind(verdict)));
    if (*run->output_file) WR_PUSH(arena, &outputs, run->output_file);
    if (run->output_language != WR_LANGUAGE(SPIRV)) source = run->output_file;
    has_failed = run->ending != WR_ENDING(SUCCEEDED);
  }
  if (!has_failed && outputs.count) add_evidence(&plan, outputs, source);
  return plan.result;
}

void wr_reproduction_use_passes(wr_arena *arena, wr_reproduction *plan, const wr_verdict *verdict,
                                wr_strings passes) {
  wr_strings expanded = WR_FIELD_STRINGS(verdict, passes);
  WR_FOREACH(step, &plan->steps) {
    wr_strings arguments = {0};
    bool is_replaced = false;
    WR_FOREACH(argument, &step->arguments) {
      bool is_pass = wr_strings_contain(expanded, *argument);
      if (!is_pass) WR_PUSH(arena, &arguments, *argument);
      if (is_pass && !is_replaced) WR_APPEND(arena, &arguments, passes.items, passes.count);
      is_replaced |= is_pass;
    }
    step->arguments = arguments;
  }
}
