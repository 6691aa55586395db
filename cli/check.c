#include <stdio.h>

#include "cli/device.h"
#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/known.h"
#include "cli/run_output.h"
#include "core/case/message.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"
#include "triage/causes/signature.h"

static wr_case *load_module(const wr_invocation *invocation, const char *path) {
  wr_case *test_case = wr_cli_load_case(invocation, path);
  wr_cli_compile(invocation, path, test_case);
  // Here --passes only names the contract under which the second module was made.
  if (!wr_flag_given(invocation, "--passes")) test_case->n_passes = 0;
  return test_case;
}

static uint32_t version_of(const wr_case *test_case) {
  wr_words words = wr_case_words(test_case);
  return words.count > 1 ? words.items[1] : 0;
}

static const char *stage_of(const wr_instruction *entry_point) {
  uint32_t model = wr_instruction_operand(entry_point, 0);
  const char *stage = model == SpvExecutionModelKernel ? "kernel" : wr_stage_of_model(model);
  return *stage ? stage : "another";
}

// No tool changes a shader's stage, so such modules are not a before and an after. One that does
// not parse, or has lost an entry point, is left to the judge.
static void refuse_other_stages(const wr_invocation *invocation, const wr_case *before,
                                const wr_case *after) {
  const wr_module *first = wr_module_parse(invocation->arena, wr_case_words(before), NULL);
  const wr_module *second = wr_module_parse(invocation->arena, wr_case_words(after), NULL);
  const wr_instruction *entry = first ? wr_module_entry_point(first, "") : NULL;
  const wr_instruction *other = second ? wr_module_entry_point(second, "") : NULL;
  if (!entry || !other) return;
  WR_FOREACH_INSTRUCTION(each, first) {
    if (each->opcode == SpvOpEntryPoint &&
        wr_instruction_operand(each, 0) == wr_instruction_operand(other, 0))
      return;
  }
  wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s and %s are of different stages: %s and %s",
              invocation->operands.items[0], invocation->operands.items[1], stage_of(entry),
              stage_of(other));
}

static wr_case *load(const wr_invocation *invocation) {
  if (invocation->operands.count == 1)
    return wr_cli_load_case(invocation, invocation->operands.items[0]);
  wr_case *before = load_module(invocation, invocation->operands.items[0]);
  wr_case *after = load_module(invocation, invocation->operands.items[1]);
  refuse_other_stages(invocation, before, after);
  if (version_of(after) > version_of(before)) before->target_env = after->target_env;
  before->given_output = after->shader;
  return before;
}

static void trace_module(const wr_invocation *invocation, const char *heading,
                         ProtobufCBinaryData bytes, const char *entry_point,
                         const wr_input *input) {
  wr_arena *arena = invocation->arena;
  wr_module *module =
      wr_module_parse(arena, wr_words_from_bytes(arena, wr_field_bytes(bytes)), NULL);
  if (!module) return;
  wr_run_options options = {.trace = wr_cli_print_trace,
                            .trace_context = wr_flag_given(invocation, "--json") ? stderr : stdout};
  fprintf(options.trace_context, "%s:\n", heading);
  wr_program_run(arena, wr_program_load(arena, module, entry_point), input, &options);
}

static void trace_witness(const wr_invocation *invocation, const wr_case *test_case,
                          const wr_verdict *verdict) {
  if (!verdict->witness) return;
  const wr_input *input = verdict->witness->input;
  trace_module(invocation, "before", verdict->before, test_case->entry_point, input);
  trace_module(invocation, "after", verdict->after, test_case->entry_point, input);
}

static void print(const wr_invocation *invocation, const wr_case *test_case,
                  const wr_verdict *verdict, wr_device *device) {
  wr_arena *arena = invocation->arena;
  wr_confirmation opinion = {0};
  if (device && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE))
    opinion = wr_device_confirm(arena, device, test_case, verdict);
  if (!wr_flag_given(invocation, "--json")) {
    wr_cli_print_verdict(verdict);
    if (opinion.summary) printf("  %-10s%s\n", "device", opinion.summary);
    return;
  }
  wr_worker_settings tested = wr_cli_worker_settings(invocation);
  cJSON *object = wr_cli_verdict_json(
      verdict, wr_signature_text(arena, wr_signature_find(arena, &tested, test_case, verdict)));
  if (opinion.summary) {
    cJSON *member = cJSON_AddObjectToObject(object, "device");
    wr_json_add_text(member, "name", opinion.device_name);
    wr_json_add_text(member, "status", wr_confirmation_status_name(opinion.status));
    wr_json_add_text(member, "detail", opinion.summary);
  }
  wr_json_print(object);
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  wr_worker_settings settings = wr_cli_worker_settings(invocation);
  wr_case *test_case = load(invocation);
  test_case->input_seed =
      wr_flag_number(invocation, "--seed", test_case->input_seed, 0, UINT64_MAX);
  test_case->run_twice |= wr_flag_given(invocation, "--twice");
  wr_known known = wr_cli_known(invocation);
  wr_device *device = wr_cli_device(invocation);

  wr_verdict *verdict = wr_judge_safely(arena, &settings, test_case);
  if (wr_verdict_is_finding(verdict))
    verdict = wr_known_look_past(arena, &known, &settings, test_case, verdict);
  wr_exit_status status = wr_verdict_exit_status(verdict);
  if (status == WR_EXIT_INTERNAL) fputs(verdict->log, stderr);
  if (status == WR_EXIT_BAD_INPUT || status == WR_EXIT_INTERNAL)
    wr_cli_fail(invocation, status, "%s: %s", invocation->operands.items[0], verdict->reason);

  if (wr_flag_given(invocation, "--trace")) trace_witness(invocation, test_case, verdict);
  print(invocation, test_case, verdict, device);
  wr_device_destroy(device);
  return status;
}

static const wr_flag FLAGS[] = {
    {"--seed", "N", "choose other inputs"},
    {"--twice", NULL, "also demand the same output from two runs of the optimiser"},
    {"--trace", NULL, "print each instruction's result on the input that shows a difference"},
    {"--device", "[NAME]", "ask a Vulkan device to confirm a miscompile"},
    {0},
};

const wr_subcommand wr_subcommand_check = {
    .name = "check",
    .usage = "INPUT [--passes \"FLAGS\"]\nBEFORE AFTER",
    .summary = "judge one shader through the optimiser, or two modules against each other",
    .description =
        "Compiles and optimises INPUT (with -O by default) and judges the result: a crash, a "
        "hang,\n"
        "invalid output or a changed result is a finding, blamed on one pass. With two modules it\n"
        "judges whether AFTER does all that BEFORE does. Without --buffer it picks inputs itself.",
    .flags = FLAGS,
    .flag_groups =
        WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JUDGE | WR_FLAGS_KNOWN | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = 2,
    .run = run,
};
