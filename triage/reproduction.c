#include "triage/reproduction.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/oracle/external.h"
#include "core/spirv/module.h"
#include "core/toolchain/compiler.h"
#include "fuzzers/harness/failure.h"
#include "triage/json.h"

#define MODULE "shader.spv"
#define OPTIMIZED "optimized.spv"

typedef struct {
  wr_arena *arena;
  const wr_worker_settings *tested;
  const wr_case *test_case;
  const wr_verdict *verdict;
  wr_reproduction result;
  wr_words module; // What the steps so far leave in MODULE, where that is known.
} planner;

static void add_file(planner *plan, const char *name, wr_bytes data) {
  bool is_lines = data.size && data.data[data.size - 1] == '\n';
  // A compiler does not care about the last line break; the assembler under test might.
  bool may_add_break = plan->test_case->task == WR_TASK(OPTIMIZE);
  const char *text = NULL;
  if (wr_json_is_plain_text(data) && (is_lines || may_add_break))
    text = wr_arena_format(plan->arena, "%s%s", wr_string_from_bytes(plan->arena, data),
                           is_lines ? "" : "\n");
  WR_PUSH(plan->arena, &plan->result.files, (wr_reproduction_file){name, text, data});
}

static void add_step(planner *plan, wr_strings arguments, const char *remark) {
  wr_reproduction_step step = {.remark = remark};
  WR_APPEND(plan->arena, &step.arguments, arguments.items, arguments.count);
  WR_PUSH(plan->arena, &plan->result.steps, step);
}

static wr_tool_request request_for(const planner *plan, wr_tool tool) {
  return wr_failure_request(plan->arena, plan->test_case, plan->verdict, tool);
}

static void add_request(planner *plan, wr_tool_request request, const char *input,
                        const char *output, const char *remark) {
  add_step(plan, wr_toolchain_command(plan->arena, &request, input, output), remark);
}

static void add_tool(planner *plan, wr_tool tool, const char *input, const char *output,
                     const char *remark) {
  add_request(plan, request_for(plan, tool), input, output, remark);
}

static bool blames(const planner *plan, wr_tool tool) {
  return !strcmp(plan->verdict->culprit, wr_tool_culprit(tool));
}

// What the failing command does.
static const char *symptom(const planner *plan) {
  switch (plan->verdict->kind) {
  case WR_KIND(CRASH): return "crashes";
  case WR_KIND(HANG): return "does not end";
  case WR_KIND(OUT_OF_MEMORY): return "runs out of memory";
  case WR_KIND(REJECTS_VALID): return "refuses a valid shader";
  default: return "";
  }
}

static bool shows_the_bug(const planner *plan, wr_words module) {
  wr_case *reassembled = wr_case_clone(plan->arena, plan->test_case);
  wr_case_set_words(reassembled, module);
  wr_worker_settings worker =
      plan->verdict->kind == WR_KIND(HANG) ? wr_worker_impatient(plan->tested) : *plan->tested;
  return !strcmp(wr_judge_safely(plan->arena, &worker, reassembled)->key, plan->verdict->key);
}

// Assembling can change ids and the header, and with them the bug, so the text is put to the test.
static bool add_module_as_text(planner *plan, wr_strings disassembler_options) {
  wr_toolchain toolchain = wr_worker_toolchain(plan->tested);
  wr_tool_request request = request_for(plan, WR_TOOL_DISASSEMBLER);
  request.options = disassembler_options;
  wr_tool_result text = wr_toolchain_run(plan->arena, &toolchain, &request);
  if (text.status != WR_TOOL_SUCCEEDED || request.module.count < WR_HEADER_WORDS) return false;
  request =
      (wr_tool_request){.tool = WR_TOOL_ASSEMBLER,
                        .target_env = wr_target_env_for_version(request.module.items[1], false),
                        .options = WR_STRINGS("--preserve-numeric-ids"),
                        .source = wr_string_as_bytes(text.text)};
  if (!wr_json_is_plain_text(request.source)) return false;
  wr_tool_result assembled = wr_toolchain_run(plan->arena, &toolchain, &request);
  if (assembled.status != WR_TOOL_SUCCEEDED || !shows_the_bug(plan, assembled.module)) return false;
  add_file(plan, "shader.spvasm", request.source);
  add_request(plan, request, "shader.spvasm", MODULE, "");
  plan->module = assembled.module;
  return true;
}

static void add_module(planner *plan) {
  plan->module = wr_case_words(plan->test_case);
  if (!add_module_as_text(plan, WR_STRINGS("--no-header")) &&
      !add_module_as_text(plan, WR_STRINGS("--no-header", "--raw-id")))
    add_file(plan, MODULE, wr_case_shader(plan->test_case));
}

static bool passes_validation(const planner *plan, const wr_tool_request *validation) {
  wr_toolchain toolchain = wr_worker_toolchain(plan->tested);
  return wr_toolchain_run(plan->arena, &toolchain, validation).status == WR_TOOL_SUCCEEDED;
}

// What a pass does with freed memory depends on whether the validator used the heap before it.
static bool depends_on_validation(const planner *plan, wr_tool_request request) {
  if (plan->verdict->kind == WR_KIND(HANG) || plan->verdict->kind == WR_KIND(OUT_OF_MEMORY))
    return false;
  wr_toolchain stock = wr_worker_toolchain(plan->tested);
  stock.prefix = wr_toolchain_prefix(&stock);
  request.module = plan->module;
  wr_tool_status as_judged = wr_toolchain_run(plan->arena, &stock, &request).status;
  request.validates_first = true;
  return wr_toolchain_run(plan->arena, &stock, &request).status != as_judged;
}

// By the optimiser's own rules, which may be lenient, unless only the case's show the fault.
static void add_output_validation(planner *plan, wr_strings lenient_options) {
  wr_tool_request strict = request_for(plan, WR_TOOL_VALIDATOR), lenient = strict;
  lenient.options = lenient_options;
  lenient.module = wr_field_words(plan->verdict->after);
  add_request(plan, passes_validation(plan, &lenient) ? strict : lenient, OPTIMIZED, NULL,
              *symptom(plan) ? symptom(plan) : "fails");
}

// The steps from a valid module on.
static void add_optimization(planner *plan, wr_tool_request request) {
  bool blames_validator = blames(plan, WR_TOOL_VALIDATOR);
  request.passes.capacity = 0;
  if (depends_on_validation(plan, request))
    WR_INSERT_AT(plan->arena, &request.passes, 0, "--skip-validation");
  add_request(plan, request, MODULE, OPTIMIZED, blames_validator ? "" : symptom(plan));
  if (blames_validator || plan->verdict->kind == WR_KIND(INVALID_OUTPUT)) {
    add_output_validation(plan, request.options);
  } else if (plan->verdict->kind == WR_KIND(NONDETERMINISM)) {
    add_request(plan, request, MODULE, "again.spv", "");
    add_step(plan, WR_STRINGS("cmp", OPTIMIZED, "again.spv"), "may differ");
  } else if (!*symptom(plan)) {
    add_step(plan, WR_STRINGS("spirv-dis", OPTIMIZED), "shows the wrong code");
  }
}

// Includes go into a folder so deep that none can climb out of it, onto the user's own files.
static const char *add_source_files(planner *plan) {
  const wr_case *source = plan->test_case;
  size_t depth = 0;
  for (size_t i = 0; i < source->n_attachments; i++)
    depth = WR_MAX(depth, wr_path_climbs(source->attachments[i]->name) + 1);
  const char *folder = "";
  while (depth--) folder = wr_arena_format(plan->arena, "%ssource/", folder);
  for (size_t i = 0; i < source->n_attachments; i++) {
    add_file(plan, wr_arena_format(plan->arena, "%s%s", folder, source->attachments[i]->name),
             wr_field_bytes(source->attachments[i]->data));
  }
  const char *name =
      wr_arena_format(plan->arena, "%sshader.%s", folder, wr_export_text_extension(source));
  add_file(plan, name, wr_case_shader(source));
  return name;
}

// The rules under which the judge validates the compiler's output.
static wr_tool_request validation_of_source(const planner *plan) {
  wr_toolchain toolchain = wr_worker_toolchain(plan->tested);
  wr_tool_request compilation = request_for(plan, WR_TOOL_COMPILER);
  wr_tool_request strict = request_for(plan, WR_TOOL_VALIDATOR);
  strict.module = wr_toolchain_run(plan->arena, &toolchain, &compilation).module;
  if (strict.is_hlsl) WR_PUSH(plan->arena, &strict.options, "--before-hlsl-legalization");
  wr_tool_request lenient = strict;
  WR_PUSH(plan->arena, &lenient.options, "--scalar-block-layout");
  return !passes_validation(plan, &strict) && passes_validation(plan, &lenient) ? lenient : strict;
}

static void plan_source(planner *plan) {
  bool blames_compiler = blames(plan, WR_TOOL_COMPILER);
  add_tool(plan, WR_TOOL_COMPILER, add_source_files(plan), MODULE,
           blames_compiler ? symptom(plan) : "");
  if (blames_compiler && *symptom(plan)) return;
  wr_tool_request validation = validation_of_source(plan);
  bool is_valid = passes_validation(plan, &validation);
  add_request(plan, validation, MODULE, NULL, is_valid ? "passes" : "fails");
  if (!is_valid) return;
  if (blames_compiler && plan->verdict->kind != WR_KIND(INVALID_OUTPUT)) {
    add_step(plan, WR_STRINGS("spirv-dis", MODULE), "shows the wrong code");
    return;
  }
  wr_tool_request optimization = request_for(plan, WR_TOOL_OPTIMIZER);
  optimization.options = validation.options;
  plan->module = validation.module;
  if (validation.is_hlsl && !plan->verdict->n_passes &&
      !(optimization.passes.count && !strcmp(optimization.passes.items[0], "--legalize-hlsl")))
    WR_INSERT_AT(plan->arena, &optimization.passes, 0, "--legalize-hlsl");
  add_optimization(plan, optimization);
}

static void plan_round_trip(planner *plan) {
  bool assembles = plan->verdict->kind == WR_KIND(ROUND_TRIP) && plan->verdict->after.len;
  add_tool(plan, WR_TOOL_DISASSEMBLER, MODULE, "text.spvasm", "");
  add_tool(plan, WR_TOOL_ASSEMBLER, "text.spvasm", "again.spv", assembles ? "" : "fails");
  if (assembles)
    add_step(plan, WR_STRINGS("cmp", "-l", "-i", "20", MODULE, "again.spv"),
             "they differ in more than their ids");
}

static void plan_assembler(planner *plan) {
  add_file(plan, "shader.spvasm", wr_case_shader(plan->test_case));
  add_tool(plan, WR_TOOL_ASSEMBLER, "shader.spvasm", MODULE, symptom(plan));
}

static void plan_linker(planner *plan) {
  // The verdict does not say on which of the modules the validator died.
  bool blames_validator = blames(plan, WR_TOOL_VALIDATOR);
  if (blames_validator) add_tool(plan, WR_TOOL_VALIDATOR, MODULE, NULL, "");
  for (size_t i = 0; i < plan->test_case->n_attachments; i++) {
    const char *name = wr_linked_module_name(plan->arena, i);
    add_file(plan, name, wr_field_bytes(plan->test_case->attachments[i]->data));
    if (blames_validator) add_tool(plan, WR_TOOL_VALIDATOR, name, NULL, "");
  }
  add_tool(plan, WR_TOOL_LINKER, MODULE, "output.spv", blames_validator ? "" : symptom(plan));
  if (blames_validator)
    add_tool(plan, WR_TOOL_VALIDATOR, "output.spv", NULL,
             wr_arena_format(plan->arena, "this or an earlier validation %s", symptom(plan)));
  else if (!*symptom(plan))
    add_tool(plan, WR_TOOL_VALIDATOR, "output.spv", NULL, "fails");
}

static void plan_module(planner *plan) {
  const wr_case *test_case = plan->test_case;
  // Text is no way to hand over a module whose trouble is its text.
  if (test_case->task == WR_TASK(DISASSEMBLE))
    add_file(plan, MODULE, wr_case_shader(test_case));
  else
    add_module(plan);
  if (test_case->task == WR_TASK(LINK)) {
    plan_linker(plan);
  } else if (blames(plan, WR_TOOL_VALIDATOR) && !plan->verdict->n_passes) {
    // With passes, it would be their output on which the validator fails.
    add_tool(plan, WR_TOOL_VALIDATOR, MODULE, NULL, symptom(plan));
  } else if (plan->verdict->kind == WR_KIND(ROUND_TRIP) || blames(plan, WR_TOOL_ASSEMBLER)) {
    plan_round_trip(plan);
  } else if (test_case->task == WR_TASK(PARSE) || test_case->task == WR_TASK(DISASSEMBLE)) {
    add_tool(plan, WR_TOOL_DISASSEMBLER, MODULE, "text.spvasm", symptom(plan));
  } else {
    if (test_case->task == WR_TASK(OPTIMIZE))
      add_tool(plan, WR_TOOL_VALIDATOR, MODULE, NULL, "passes");
    add_optimization(plan, request_for(plan, WR_TOOL_OPTIMIZER));
  }
}

static void plan_other_compiler(planner *plan, const wr_compiler *compiler) {
  if (compiler->takes_case)
    add_file(plan, WR_COMPILER_CASE_FILE, wr_external_case_file(plan->arena, plan->test_case));
  if (plan->test_case->language == WR_LANGUAGE(SPIRV))
    add_module(plan);
  else
    add_file(plan, wr_compiler_input_name(compiler), wr_case_shader(plan->test_case));
  if (plan->test_case->language == WR_LANGUAGE(SPIRV))
    add_tool(plan, WR_TOOL_VALIDATOR, MODULE, NULL, "passes");
  wr_tool_request request = request_for(plan, WR_TOOL_COMPILER);
  WR_FOREACH(step, &compiler->steps)
    add_step(plan, wr_compiler_command(plan->arena, compiler, step, &request),
             compiler->steps.count == 1 ? symptom(plan) : "");
  if (!plan->verdict->after.len) return;
  if (plan->verdict->kind == WR_KIND(INVALID_OUTPUT))
    add_tool(plan, WR_TOOL_VALIDATOR, "output.spv", NULL, "fails");
  else
    add_step(plan,
             compiler->via ? WR_STRINGS("cat", compiler->via)
                           : WR_STRINGS("spirv-dis", "output.spv"),
             "shows the wrong code");
}

wr_reproduction wr_reproduction_plan(wr_arena *arena, const wr_worker_settings *tested,
                                     const wr_finding *finding) {
  planner plan = {arena, tested, finding->reduced, finding->verdict};
  const wr_compiler *compiler = wr_compiler_find(arena, finding->reduced->compiler, NULL);
  if (compiler)
    plan_other_compiler(&plan, compiler);
  else if (finding->reduced->language == WR_LANGUAGE(SPIRV))
    plan_module(&plan);
  else if (finding->reduced->language == WR_LANGUAGE(SPIRV_ASSEMBLY))
    plan_assembler(&plan);
  else
    plan_source(&plan);
  return plan.result;
}
