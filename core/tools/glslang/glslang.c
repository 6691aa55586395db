// glslang as a tool: its command, and what its refusals mean.
#include "core/base/text.h"
#include "core/tools/glslang/shim.h"
#include "core/tools/options.h"
#include "core/tools/passes/contract.h"
#include "core/tools/stock.h"

static wr_strings command(wr_arena *arena, const wr_tool_request *request, const char *input,
                          const char *output) {
  const char *environment = wr_target_env_for_glslang(request->target_env);
  wr_strings words = {0};
  wr_command_add(arena, &words, WR_STRINGS("glslangValidator"));
  if (request->artifact->language == WR_LANGUAGE(HLSL)) WR_PUSH(arena, &words, "-D");
  wr_command_add(arena, &words,
                 WR_STRINGS("-V", "-Od", "-S", wr_request_stage(request), "-e",
                            wr_request_entry_point(request), "--target-env"));
  wr_command_add(arena, &words,
                 strcmp(environment, "vulkan1.1spv1.4")
                     ? WR_STRINGS(environment)
                     : WR_STRINGS("vulkan1.1", "--target-env", "spirv1.4"));
  if (request->artifact->language == WR_LANGUAGE(GLSL))
    WR_PUSH(arena, &words, "--auto-map-bindings");
  wr_command_add(arena, &words, wr_tool_options_for(arena, WR_OPTIONS_GLSLANG, request->options));
  wr_command_add(arena, &words, WR_STRINGS(input, "-o", output));
  return words;
}

// The library calls the source "0", and the program calls it by its name.
static const char *first_error(wr_arena *arena, const wr_tool_request *request, const char *log) {
  const char *error = strstr(log, "ERROR: ");
  const char *line = wr_string_first_line(arena, error ? error + strlen("ERROR: ") : log);
  wr_strings names = WR_STRINGS("0", wr_request_files(arena, request).items[0].name);
  WR_FOREACH(name, &names) {
    if (wr_string_starts_with(line, *name) && line[strlen(*name)] == ':')
      return wr_arena_format(arena, "line %s", line + strlen(*name) + 1);
  }
  return line;
}

static bool admits_a_limit(const char *message) {
  return strstr(message, "not implemented") || strstr(message, "unimplemented") ||
         strstr(message, " is supported") || strstr(message, "not supported") ||
         strstr(message, "unsupported");
}

static wr_refusal refusal(wr_arena *arena, const wr_toolchain *toolchain,
                          const wr_tool_request *request, const wr_tool_result *result) {
  (void)toolchain;
  // Without the entry point, glslang only warns, and then makes an empty shader or assigns nothing.
  if (strstr(result->log, "Entry point not found") && !strstr(result->log, "ERROR: "))
    return (wr_refusal){WR_REFUSES_FLAGS,
                        wr_arena_format(arena, "there is no function %s; --entry names another",
                                        wr_request_entry_point(request))};
  if (result->status == WR_ENDING(SUCCEEDED)) return (wr_refusal){WR_ACCEPTS};
  // It says "PLACE: 'TOKEN' : CAUSE".
  const char *message = first_error(arena, request, result->log), *cause = strstr(message, "' : ");
  return (wr_refusal){!request->artifact->valid_by_construction ? WR_REFUSES_INPUT
                      : admits_a_limit(message)                 ? WR_DECLINES
                                                                : WR_REFUSES_VALID,
                      message,
                      wr_verdict_generalize(arena, cause ? cause + strlen("' : ") : message)};
}

const wr_tool wr_glslang = {"glslang",
                            .takes = WR_LANGUAGE(HLSL),
                            .output_file = "shader.spv",
                            .clauses = WR_CLAUSE_USES_OPTIONAL_FEATURES,
                            .call = wr_shim_compile,
                            .namespaces = "spv glslang:: GlslangToSpv",
                            .command = command,
                            .refusal = refusal};
