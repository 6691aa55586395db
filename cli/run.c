#include "cli/run.h"

#include <stdio.h>

#include "cli/device.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/run_output.h"
#include "core/base/text.h"
#include "core/device/opinion.h"
#include "core/import/export.h"
#include "core/import/module.h"
#include "core/interpreter/clspv.h"
#include "core/refinement/reference.h"
#include "core/tools/described/compiler.h"
#include "core/tools/toolchain.h"

enum { DEFAULT_STEPS = 200000000 };
enum { SHELL_SIGNAL_BASE = 128 };

wr_run_options wr_cli_run_options(const wr_invocation *invocation) {
  return (wr_run_options){.step_limit =
                              wr_flag_number(invocation, "--steps", DEFAULT_STEPS, 1, INT64_MAX),
                          .trace = wr_flag_given(invocation, "--trace") ? wr_cli_print_trace : NULL,
                          .trace_context = wr_flag_given(invocation, "--json") ? stderr : stdout,
                          .for_device = wr_flag_given(invocation, "--device"),
                          .follow_uncertain = !wr_flag_given(invocation, "--device")};
}

const char *wr_cli_run_status(wr_run_status status) {
  return wr_run_status_name(status == WR_RUN_UNCERTAIN ? WR_RUN_UNSUPPORTED : status);
}

static const char *reason_and_place(wr_arena *arena, const wr_run *run) {
  const wr_instruction *place = run->instruction;
  if (!place || run->status != WR_RUN_UNDEFINED_BEHAVIOR) return run->reason;
  const char *result = place->result ? wr_arena_format(arena, "%%%u = ", place->result) : "";
  return wr_arena_format(arena, "%s, at %s%s", run->reason, result, wr_opcode_name(place->opcode));
}

static void print_json(wr_arena *arena, const wr_run *run, const wr_device_opinion *opinion) {
  cJSON *object = cJSON_CreateObject();
  wr_json_add_text(object, "status", wr_cli_run_status(run->status));
  if (run->status != WR_RUN_OK) wr_json_add_text(object, "reason", reason_and_place(arena, run));
  wr_cli_add_run_json(object, run);
  if (run->used_made_up_values) cJSON_AddTrueToObject(object, "made_up_values");
  if (run->followed_uncertain) cJSON_AddTrueToObject(object, "depends_on_rounding");
  if (opinion->outcome) {
    cJSON *device = cJSON_AddObjectToObject(object, "device");
    wr_json_add_text(device, "name", opinion->name);
    wr_json_add_text(device, "status", opinion->outcome);
    wr_json_add_text(device, "detail", opinion->detail);
  }
  wr_json_print(object);
}

static void print_text(wr_arena *arena, const wr_run *run, const wr_interface *interface,
                       const wr_device_opinion *opinion) {
  if (run->status == WR_RUN_OK) {
    puts("ok");
    wr_cli_print_run(run, interface);
  } else {
    printf("%s: %s\n", wr_cli_run_status(run->status),
           wr_string_printable(arena, reason_and_place(arena, run)));
  }
  if (run->used_made_up_values) puts("samples, derivatives and rays have made-up values");
  if (run->followed_uncertain)
    puts("a branch or an index depends on rounding, or on which invocations run together");
  if (opinion->outcome) printf("%s: %s: %s\n", opinion->name, opinion->outcome, opinion->detail);
}

static wr_exit_status report(const wr_invocation *invocation, const wr_run *run,
                             const wr_interface *interface, const wr_device_opinion *opinion) {
  if (wr_flag_given(invocation, "--json"))
    print_json(invocation->arena, run, opinion);
  else
    print_text(invocation->arena, run, interface, opinion);
  return run->status == WR_RUN_OK ? opinion->status : WR_EXIT_INCONCLUSIVE;
}

static wr_exit_status test_device(wr_arena *arena, wr_device *device, const wr_case *shader) {
  wr_device_opinion opinion = wr_device_test(arena, device, shader);
  if (opinion.input && (opinion.difference || wr_device_is_at_fault(&opinion.result)))
    wr_cli_print_input(opinion.input, "input: ");
  // The last line becomes the complaint, which must outlast a new release of the driver.
  printf("device: %s, %s\n", opinion.name, wr_device_facts_of(device)->release);
  if (!wr_device_is_at_fault(&opinion.result)) printf("%s: ", opinion.outcome);
  puts(opinion.detail);
  if (opinion.result.signal) return (wr_exit_status)(SHELL_SIGNAL_BASE + opinion.result.signal);
  if (opinion.result.status == WR_DEVICE_REFUSED) return (wr_exit_status)WR_DEVICE_REFUSAL_STATUS;
  if (opinion.result.status != WR_DEVICE_FAILED) return opinion.status;
  return (wr_exit_status)(opinion.result.hung ? WR_DEVICE_HANG_STATUS : WR_DEVICE_LOSS_STATUS);
}

static wr_exit_status run_module(const wr_invocation *invocation, const wr_case *test_case,
                                 wr_device *device) {
  wr_arena *arena = invocation->arena;
  wr_toolchain toolchain = wr_cli_import_options(invocation).toolchain;
  wr_error error;
  const wr_case *shader = wr_export_runnable(arena, &toolchain, test_case, &error);
  wr_module *module = shader ? wr_module_parse(arena, wr_case_words(shader), &error) : NULL;
  if (!module)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s", invocation->operands.items[0],
                error.message);
  if (wr_flag_given(invocation, "--test-device")) return test_device(arena, device, shader);
  wr_input *input = shader->n_inputs ? shader->inputs[0] : wr_input_create(arena);
  wr_program *program = wr_program_load(arena, module, shader->entry_point);
  const wr_clspv_kernel *kernel = wr_clspv_read(arena, program);
  if (kernel && kernel->unsupported)
    return report(invocation, &(wr_run){WR_RUN_UNSUPPORTED, kernel->unsupported}, NULL,
                  &(wr_device_opinion){0});
  if (kernel) wr_clspv_bind(arena, kernel, input);
  wr_run_options options = wr_cli_run_options(invocation);
  const wr_run *run = wr_program_run(arena, program, input, &options);
  wr_device_opinion opinion = {0};
  if (device) opinion = wr_device_ask(arena, device, shader, input, run);
  return report(invocation, run, wr_program_interface(program), &opinion);
}

// The evaluator cannot tell a mistake in the source from what it lacks, but the compiler can.
static void refuse_mistakes(const wr_invocation *invocation, const wr_case *source) {
  wr_toolchain toolchain = wr_cli_import_options(invocation).toolchain;
  wr_tool_request request = wr_case_tool_request(source, &wr_glslang);
  wr_tool_result result = wr_toolchain_run(invocation->arena, &toolchain, &request);
  wr_error error;
  if (result.status != WR_ENDING(DECLINED) ||
      wr_tool_succeeded(&toolchain, &request, &result, &error))
    return;
  wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s", invocation->operands.items[0],
              error.message);
}

static wr_exit_status evaluate_hlsl(const wr_invocation *invocation, const wr_case *source) {
  wr_arena *arena = invocation->arena;
  const wr_input *input = source->n_inputs ? source->inputs[0] : NULL;
  wr_hlsl_options options = wr_hlsl_options_of(source);
  options.step_limit = wr_cli_run_options(invocation).step_limit;
  options.has_direct3d_layout = wr_flag_given(invocation, "--direct3d-layout");
  const wr_hlsl_run *evaluated =
      wr_hlsl_evaluate(arena, wr_hlsl_load(arena, source), input, &options);
  if (evaluated->lacks_entry_point)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s", invocation->operands.items[0],
                evaluated->reason);
  // What is beyond one of our limits, such as a macro bomb, would keep glslang busy for long.
  if (evaluated->status == WR_HLSL_RUN_UNSUPPORTED && !strstr(evaluated->reason, "more than "))
    refuse_mistakes(invocation, source);
  wr_interface interface = wr_reference_interface(arena, evaluated);
  return report(invocation, wr_reference_run(arena, evaluated, input), &interface,
                &(wr_device_opinion){0});
}

static wr_exit_status run_shader(const wr_invocation *invocation, const wr_user_file *file,
                                 wr_device *device) {
  wr_case *test_case = wr_cli_case_of_file(invocation, file);
  if (!wr_flag_given(invocation, "--passes")) test_case->n_passes = 0;
  bool needs_module =
      device || wr_flag_given(invocation, "--passes") || wr_flag_given(invocation, "--trace");
  if (test_case->language == WR_LANGUAGE(HLSL) && !needs_module)
    return evaluate_hlsl(invocation, test_case);
  return run_module(invocation, test_case, device);
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_user_file file = wr_cli_read_file(invocation, invocation->operands.items[0]);
  if (wr_flag_given(invocation, "--test-device") &&
      (!wr_flag_given(invocation, "--device") || wr_flag_given(invocation, "--json") ||
       file.format == WR_FORMAT_AMBER))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "--test-device needs --device, and takes neither --json nor an Amber script");
  wr_device *device = wr_cli_device(invocation);
  wr_exit_status status = file.format == WR_FORMAT_AMBER
                              ? wr_cli_run_amber(invocation, file.text, device)
                              : run_shader(invocation, &file, device);
  wr_device_destroy(device);
  return status;
}

static const wr_flag FLAGS[] = {
    {"--trace", NULL, "print each instruction's result"},
    {"--steps", "N", "give up after this many instructions (200000000)"},
    {"--device", "[NAME]", "also run it on a Vulkan device, and compare"},
    {"--test-device", NULL,
     "with --device: try all the case's inputs, and fail if the driver does"},
    {"--direct3d-layout", NULL, "evaluate HLSL with buffers packed as Direct3D packs them"},
    {0},
};

const wr_subcommand wr_subcommand_run = {
    .name = "run",
    .usage = "INPUT [--buffer SET:BINDING=DATA]...",
    .summary = "interpret a shader and print what it wrote, or check an Amber script",
    .description =
        "Runs INPUT once, after the passes if --passes names any. A case brings its first input;\n"
        "what neither it nor --buffer gives is zeros. In the results ? is undefined, and ~ marks\n"
        "what another order of float operations could change. An Amber script runs all its\n"
        "commands, and the exit status is 1 when an expectation fails or the device differs.\n"
        "HLSL is evaluated as source, unless --passes, --trace or --device needs its module.",
    .examples = "after.comp --buffer 0:0=i32:-1",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JUDGE | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
