// Runs the stock programs of a prefix.
#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/toolchain/backends.h"
#include "core/toolchain/options.h"

const char *wr_stock_find(wr_arena *arena, const char *prefix, wr_tool tool) {
  const char *path = wr_arena_format(arena, "%s/bin/%s", prefix, wr_tool_program(tool));
  if (!wr_file_exists(path) && tool == WR_TOOL_COMPILER)
    path = wr_path_join(arena, prefix, "bin/glslang");
  return wr_file_exists(path) ? path : NULL;
}

static void add(wr_arena *arena, wr_strings *command, wr_strings arguments) {
  WR_APPEND(arena, command, arguments.items, arguments.count);
}

static void add_compiler_flags(wr_arena *arena, wr_strings *command,
                               const wr_tool_request *request) {
  const char *environment = wr_target_env_for_glslang(request->target_env);
  if (request->is_hlsl) add(arena, command, WR_STRINGS("-D"));
  add(arena, command,
      WR_STRINGS("-V", "-Od", "-S", request->stage && *request->stage ? request->stage : "comp",
                 "-e", wr_request_entry_point(request)));
  if (strcmp(environment, "vulkan1.1spv1.4"))
    add(arena, command, WR_STRINGS("--target-env", environment));
  else
    add(arena, command, WR_STRINGS("--target-env", "vulkan1.1", "--target-env", "spirv1.4"));
}

const char *wr_linked_module_name(wr_arena *arena, size_t index) {
  return wr_arena_format(arena, "linked%zu.spv", index + 1);
}

// Whether spirv-opt lacks one of the validator's options, and so might refuse a valid module.
static bool optimizer_lacks_a_rule(wr_arena *arena, wr_strings options) {
  wr_strings rules = wr_tool_options_for(arena, WR_TOOL_VALIDATOR, options);
  return wr_tool_options_for(arena, WR_TOOL_OPTIMIZER, rules).count < rules.count;
}

wr_strings wr_toolchain_command(wr_arena *arena, const wr_tool_request *request,
                                const char *input_path, const char *output_path) {
  wr_tool tool = request->tool;
  wr_strings command = {0};
  WR_PUSH(arena, &command, wr_tool_program(tool));
  if (tool == WR_TOOL_COMPILER)
    add_compiler_flags(arena, &command, request);
  else if (tool == WR_TOOL_OPTIMIZER || tool == WR_TOOL_PASS_LISTER)
    WR_PUSH(arena, &command, wr_arena_format(arena, "--target-env=%s", request->target_env));
  else if (tool != WR_TOOL_DISASSEMBLER && tool != WR_TOOL_PARSER)
    add(arena, &command, WR_STRINGS("--target-env", request->target_env));
  wr_strings options = wr_tool_options_for(arena, tool, request->options);
  // Only spirv-opt takes a value after '='.
  WR_FOREACH(option, &options)
    add(arena, &command,
        tool == WR_TOOL_OPTIMIZER ? WR_STRINGS(*option) : wr_string_split(arena, *option, "="));
  if (tool == WR_TOOL_OPTIMIZER && optimizer_lacks_a_rule(arena, request->options))
    add(arena, &command, WR_STRINGS("--skip-validation"));
  add(arena, &command, request->passes);
  WR_PUSH(arena, &command, input_path);
  for (size_t i = 0; tool == WR_TOOL_LINKER && i < request->file_count; i++)
    WR_PUSH(arena, &command, wr_linked_module_name(arena, i));
  if (tool != WR_TOOL_VALIDATOR) add(arena, &command, WR_STRINGS("-o", output_path));
  return command;
}

// An include may climb out of its source's folder, so the source sits a few folders deep.
#define SOURCE_FOLDER "a/b/c/d"
enum { SOURCE_FOLDER_DEPTH = 4 };

const char *wr_stock_working_folder(wr_arena *arena, const char *folder,
                                    const wr_tool_request *request) {
  return request->file_count ? wr_path_join(arena, folder, SOURCE_FOLDER) : folder;
}

bool wr_stock_write_inputs(wr_arena *arena, const char *folder, const wr_tool_request *request,
                           const char *input_name, wr_error *error) {
  for (size_t i = 0; i < request->file_count; i++) {
    const char *name =
        request->tool == WR_TOOL_LINKER ? wr_linked_module_name(arena, i) : request->files[i].name;
    if (wr_path_climbs(name) > SOURCE_FOLDER_DEPTH)
      return WR_FAIL(error, "%s: the include climbs too many folders", name);
    const char *path = wr_path_join(arena, folder, name);
    if (!wr_folder_create(wr_path_folder(arena, path), error) ||
        !wr_file_write(path, request->files[i].data, error))
      return false;
  }
  bool takes_source = request->tool == WR_TOOL_ASSEMBLER || request->tool == WR_TOOL_COMPILER;
  return wr_folder_create(folder, error) &&
         wr_file_write(wr_path_join(arena, folder, input_name),
                       takes_source ? request->source : wr_words_as_bytes(request->module), error);
}

// The programs put "error: line 12: " before what the libraries say.
static const char *plain_log(wr_arena *arena, const wr_process_result *run) {
  const char *log = run->errors;
  if (wr_string_starts_with(log, "error: ")) log += strlen("error: ");
  if (wr_string_starts_with(log, "line ") && strstr(log, ": ")) log = strstr(log, ": ") + 2;
  const char *output = run->output;
  if (wr_string_starts_with(output, "input\n")) output += strlen("input\n");
  return wr_arena_format(arena, "%s%s", log, output);
}

wr_tool_status wr_stock_status(const wr_process_result *run) {
  if (run->out_of_memory) return WR_TOOL_OUT_OF_MEMORY;
  if (run->timed_out) return WR_TOOL_TIMED_OUT;
  if (run->signal || strstr(run->errors, "Sanitizer: ") || strstr(run->errors, ": runtime error: "))
    return WR_TOOL_CRASHED;
  enum { LOADER_FAILED = 127 };
  if (run->exit_status == LOADER_FAILED) return WR_TOOL_UNAVAILABLE;
  return run->exit_status ? WR_TOOL_DECLINED : WR_TOOL_SUCCEEDED;
}

static bool run_program(wr_arena *arena, const wr_toolchain *toolchain, wr_tool tool,
                        wr_strings arguments, const char *folder, wr_process_result *run,
                        wr_error *error) {
  arguments.items[0] = wr_stock_find(arena, toolchain->prefix, tool);
  if (!arguments.items[0])
    return WR_FAIL(error, "%s has no bin/%s", toolchain->prefix, wr_tool_program(tool));
  wr_command command = {arguments,
                        WR_STRINGS("ASAN_OPTIONS=detect_leaks=0", "UBSAN_OPTIONS=halt_on_error=1"),
                        folder, .limits = toolchain->limits};
  return wr_process_run(arena, &command, run, error);
}

wr_tool_result wr_stock_unavailable(wr_arena *arena, const wr_error *error) {
  return (wr_tool_result){WR_TOOL_UNAVAILABLE, .text = "",
                          .log = wr_arena_string(arena, error->message)};
}

static wr_tool_result run_in(wr_arena *arena, const wr_toolchain *toolchain,
                             const wr_tool_request *request, const char *folder) {
  wr_error error;
  wr_process_result run;
  wr_strings arguments = wr_toolchain_command(arena, request, "input", "output");
  if (request->tool == WR_TOOL_OPTIMIZER && !request->validates_first)
    WR_PUSH(arena, &arguments, "--skip-validation");
  if (!wr_stock_write_inputs(arena, folder, request, "input", &error) ||
      !run_program(arena, toolchain, request->tool, arguments, folder, &run, &error))
    return wr_stock_unavailable(arena, &error);
  wr_tool_result result = {
      .status = wr_stock_status(&run), .log = plain_log(arena, &run), .signal = run.signal};
  if (result.status != WR_TOOL_SUCCEEDED || request->tool == WR_TOOL_VALIDATOR) return result;
  wr_bytes output;
  if (!wr_file_read(arena, wr_path_join(arena, folder, "output"), &output, &error))
    return wr_stock_unavailable(arena, &error);
  if (request->tool == WR_TOOL_DISASSEMBLER || request->tool == WR_TOOL_PARSER)
    result.text = (const char *)output.data;
  else
    result.module = wr_words_from_bytes(arena, output);
  return result;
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

static bool has_recipe(wr_strings flags) {
  WR_FOREACH(flag, &flags) {
    if (wr_string_starts_with(*flag, "-O") || !strcmp(*flag, "--legalize-hlsl")) return true;
  }
  return false;
}

#define NO_INPUT "/dev/null/no-such-module.spv"

// spirv-opt checks its flags before it reads its input, and shows its help as soon as it is asked.
static wr_tool_result list_passes(wr_arena *arena, const wr_toolchain *toolchain,
                                  const wr_tool_request *request) {
  wr_error error;
  wr_process_result check, help = {.output = ""};
  wr_strings arguments = wr_toolchain_command(arena, request, NO_INPUT, "/dev/null");
  if (!run_program(arena, toolchain, request->tool, arguments, NULL, &check, &error) ||
      (has_recipe(request->passes) && !run_program(arena, toolchain, request->tool,
                                                   WR_STRINGS("", "--help"), NULL, &help, &error)))
    return wr_stock_unavailable(arena, &error);
  wr_tool_result result = {
      .status = wr_stock_status(&check), .log = plain_log(arena, &check), .signal = check.signal};
  if (result.status != WR_TOOL_DECLINED || !strstr(result.log, NO_INPUT)) return result;
  wr_text names = {.arena = arena};
  WR_FOREACH(flag, &request->passes) list_recipe(&names, help.output, *flag);
  return (wr_tool_result){.status = WR_TOOL_SUCCEEDED, .text = wr_text_string(&names)};
}

wr_tool_result wr_stock_run(wr_arena *arena, const wr_toolchain *toolchain,
                            const wr_tool_request *request) {
  if (request->tool == WR_TOOL_PASS_LISTER) return list_passes(arena, toolchain, request);
  wr_error error;
  const char *folder = wr_folder_create_temporary(arena, &error);
  if (!folder) return wr_stock_unavailable(arena, &error);
  wr_tool_result result =
      run_in(arena, toolchain, request, wr_stock_working_folder(arena, folder, request));
  wr_folder_remove(folder);
  return result;
}

// The word that follows `marker` in what the program prints for --version.
static const char *version_after(wr_arena *arena, const wr_toolchain *toolchain, wr_tool tool,
                                 const char *marker) {
  wr_process_result run;
  if (!run_program(arena, toolchain, tool, WR_STRINGS("", "--version"), NULL, &run, NULL))
    return "absent";
  // spirv-opt prints it as a message.
  const char *place = strstr(*run.output ? run.output : run.errors, marker);
  wr_strings words = wr_string_split(arena, place ? place + strlen(marker) : "", " \n");
  if (!words.count) return "unknown";
  const char *colon = strchr(words.items[0], ':');
  return colon ? colon + 1 : words.items[0];
}

const char *wr_stock_version(wr_arena *arena, const wr_toolchain *toolchain) {
  return wr_arena_format(arena, "SPIRV-Tools %s, glslang %s",
                         version_after(arena, toolchain, WR_TOOL_OPTIMIZER, "SPIRV-Tools "),
                         version_after(arena, toolchain, WR_TOOL_COMPILER, "Glslang Version: "));
}
