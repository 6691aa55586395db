// spirv-opt as a tool: its command, its recipes, and what its passes may decline.
#include "core/tools/spirv_tools/optimizer.h"

#include "core/base/text.h"
#include "core/spirv/module.h"
#include "core/tools/options.h"
#include "core/tools/passes/passes.h"
#include "core/tools/spirv_tools/shim.h"
#include "core/tools/stock.h"

#define NO_INPUT "/dev/null/no-such-module.spv"

static wr_tool_result list_passes(wr_arena *arena, const wr_toolchain *toolchain,
                                  wr_strings flags) {
  wr_tool_request request = {&wr_pass_lister, WR_DEFAULT_TARGET_ENV, .passes = flags};
  return wr_toolchain_run(arena, toolchain, &request);
}

bool wr_pass_flags_check(const wr_toolchain *toolchain, wr_strings flags, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_tool_result result = list_passes(&arena, toolchain, flags);
  if (result.status == WR_ENDING(SUCCEEDED)) return true;
  // The optimiser's advice would send the user to wringer's help, which lists no passes.
  char *complaint = wr_string_first_line(&arena, result.log);
  if (wr_string_starts_with(complaint, "error: ")) complaint += strlen("error: ");
  char *advice = strstr(complaint, ". Use --help");
  if (advice) *advice = '\0';
  return WR_FAIL(error, "spirv-opt refuses the passes: %s",
                 *complaint ? complaint : "it gives no reason");
}

wr_strings wr_pass_flags_known(wr_arena *arena, const wr_toolchain *toolchain) {
  wr_strings known = {0};
  for (size_t i = 0; i < wr_pass_count; i++) {
    const wr_pass *pass = &wr_passes[i];
    int length = pass->arguments ? (int)strcspn(pass->arguments, "|") : 0;
    const char *flag = length
                           ? wr_arena_format(arena, "%s=%.*s", pass->flag, length, pass->arguments)
                           : pass->flag;
    if (wr_pass_flags_check(toolchain, WR_STRINGS(flag), NULL)) WR_PUSH(arena, &known, pass->flag);
  }
  return known;
}

// Some passes of a recipe have no flag.
static wr_strings split(wr_arena *arena, const wr_toolchain *toolchain, const char *recipe) {
  wr_strings names =
      wr_string_split(arena, list_passes(arena, toolchain, WR_STRINGS(recipe)).text, "\n");
  wr_strings flags = {0};
  WR_FOREACH(name, &names) {
    const char *flag = wr_arena_format(arena, "--%s", *name);
    if (wr_pass_find(flag)) WR_PUSH(arena, &flags, flag);
  }
  return flags;
}

static wr_strings command(wr_arena *arena, const wr_tool_request *request, const char *input,
                          const char *output) {
  wr_strings words = {0},
             rules = wr_tool_options_for(arena, WR_OPTIONS_VALIDATOR, request->options);
  wr_command_add(
      arena, &words,
      WR_STRINGS("spirv-opt", wr_arena_format(arena, "--target-env=%s", request->target_env)));
  wr_command_add(arena, &words,
                 wr_tool_options_for(arena, request->tool->option_group, request->options));
  // Without one of the validator's options, it might refuse a valid module.
  if (!request->validates_first ||
      wr_tool_options_for(arena, WR_OPTIONS_OPTIMIZER, rules).count < rules.count)
    WR_PUSH(arena, &words, "--skip-validation");
  wr_command_add(arena, &words, request->passes);
  wr_command_add(arena, &words, WR_STRINGS(input, "-o", output ? output : "/dev/null"));
  return words;
}

// The help text lists a recipe's passes, each alone on a deeply indented line.
static void list_recipe(wr_text *names, const char *help, const char *flag) {
  const char *section = strstr(help, wr_arena_format(names->arena, "\n  %s\n", flag));
  wr_strings lines = wr_string_split(names->arena, section ? section + 1 : "", "\n");
  for (size_t i = 1; i < lines.count && !wr_string_starts_with(lines.items[i], "  -"); i++) {
    const char *line = lines.items[i] + strspn(lines.items[i], " \t");
    if (strchr(lines.items[i], '\t') && !strchr(line, ' ')) wr_text_format(names, "%s\n", line);
  }
}

// spirv-opt checks its flags before it reads its input, and shows its help as soon as it is asked.
static wr_tool_result list_stock_passes(wr_arena *arena, const wr_toolchain *toolchain,
                                        const wr_tool_request *request) {
  wr_error error;
  wr_process_result check, help = {.output = ""};
  if (!wr_stock_execute(arena, toolchain, request->tool, command(arena, request, NO_INPUT, NULL),
                        NULL, &check, &error) ||
      (wr_passes_have(request->passes, WR_PASS_RECIPE) &&
       !wr_stock_execute(arena, toolchain, request->tool, WR_STRINGS("spirv-opt", "--help"), NULL,
                         &help, &error)))
    return wr_command_unavailable(arena, &error);
  wr_tool_result result = wr_command_result(arena, &check);
  if (result.status != WR_ENDING(DECLINED) || !strstr(result.log, NO_INPUT)) return result;
  wr_text names = {.arena = arena};
  WR_FOREACH(flag, &request->passes) list_recipe(&names, help.output, *flag);
  return (wr_tool_result){.text = wr_text_string(&names)};
}

static bool is_kernel(wr_words words) {
  WR_SCOPED_ARENA(arena);
  const wr_module *module = wr_module_parse(&arena, words, NULL);
  const wr_instruction *entry = module ? wr_module_find(module, SpvOpEntryPoint) : NULL;
  return entry && wr_instruction_operand(entry, 0) == SpvExecutionModelKernel;
}

// Only the last pass speaks for itself. Where there are more, the judge then takes them one by one.
static const char *broken_precondition(const wr_tool_request *request, const char *message) {
  const char *flag = request->passes.count ? request->passes.items[request->passes.count - 1] : "";
  return wr_pass_has(flag, WR_PASS_NEEDS_SHADER) && is_kernel(request->module)
             ? "a pass is only for shaders"
             : wr_pass_broken_precondition(flag, message);
}

static wr_refusal refusal(wr_arena *arena, const wr_toolchain *toolchain,
                          const wr_tool_request *request, const wr_tool_result *result) {
  if (result->status == WR_ENDING(SUCCEEDED)) return (wr_refusal){WR_ACCEPTS};
  wr_error error;
  if (!wr_pass_flags_check(toolchain, request->passes, &error))
    return (wr_refusal){WR_REFUSES_FLAGS, wr_arena_string(arena, error.message)};
  const char *limit = broken_precondition(request, result->log);
  const char *message = *result->log ? wr_string_first_line(arena, result->log)
                        : limit      ? limit
                                     : "it gives no reason";
  return (wr_refusal){limit ? WR_DECLINES : WR_REFUSES_VALID, message,
                      wr_verdict_generalize(arena, message)};
}

static wr_verdict *review(wr_arena *arena, const wr_tool_request *request, wr_words output,
                          wr_verdict *invalid) {
  (void)output;
  const char *misuse = broken_precondition(request, invalid->reason);
  return misuse ? wr_verdict_inconclusive(arena, WR_DOUBT(MISUSED), "%s", misuse) : invalid;
}

const wr_tool wr_optimizer = {"spirv-opt",
                              .output_file = "optimized.spv",
                              .option_group = WR_OPTIONS_OPTIMIZER,
                              .call = wr_shim_optimize,
                              .namespaces = WR_SPIRV_TOOLS_NAMESPACES,
                              .command = command,
                              .split = split,
                              .refusal = refusal,
                              .review = review};
const wr_tool wr_pass_lister = {"spirv-opt",
                                .gives = WR_LANGUAGE(SPIRV_ASSEMBLY),
                                .call = wr_shim_list_passes,
                                .namespaces = WR_SPIRV_TOOLS_NAMESPACES,
                                .command = command,
                                .run = list_stock_passes};
