#include "core/import/export.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/format.h"
#include "core/import/hex.h"
#include "core/import/module.h"
#include "core/import/stage.h"

static bool run_tool(wr_arena *arena, const wr_toolchain *toolchain, const wr_tool_request *request,
                     wr_words *module, wr_error *error) {
  wr_tool_result result = wr_toolchain_run(arena, toolchain, request);
  *module = result.module;
  return wr_tool_succeeded(toolchain, request, &result, error);
}

bool wr_export_module(wr_arena *arena, const wr_toolchain *toolchain, const wr_case *test_case,
                      wr_words *module, wr_error *error) {
  *module = wr_case_words(test_case);
  wr_language language = test_case->language;
  if (language == WR_LANGUAGE(SPIRV)) return true;
  if (language == WR_LANGUAGE(OPENCL_C)) return WR_FAIL(error, "glslang cannot compile OpenCL C");
  wr_tool_request request = wr_case_tool_request(
      test_case, language == WR_LANGUAGE(SPIRV_ASSEMBLY) ? &wr_assembler : &wr_glslang);
  if (!run_tool(arena, toolchain, &request, module, error)) return false;
  wr_tool_request legalize = {&wr_optimizer, request.target_env, request.options, *module,
                              .passes = WR_STRINGS("--legalize-hlsl")};
  return language != WR_LANGUAGE(HLSL) || run_tool(arena, toolchain, &legalize, module, error);
}

wr_case *wr_export_runnable(wr_arena *arena, const wr_toolchain *toolchain,
                            const wr_case *test_case, wr_error *error) {
  static const struct {
    const wr_tool *tool;
    const char *failure;
  } steps[] = {{&wr_validator, "the module is not valid"},
               {&wr_optimizer, "the passes fail"},
               {&wr_validator, "the passes' output is not valid"}};
  wr_tool_request request = {.target_env = test_case->target_env,
                             .options = wr_case_options(test_case),
                             .passes = wr_case_passes(test_case)};
  if (!wr_export_module(arena, toolchain, test_case, &request.module, error)) return NULL;
  for (size_t i = 0; i < (request.passes.count ? WR_COUNT_OF(steps) : 1); i++) {
    wr_tool_request step = request;
    step.tool = steps[i].tool;
    if (step.tool != &wr_optimizer) step.passes.count = 0;
    wr_words output;
    if (!run_tool(arena, toolchain, &step, &output, error)) {
      wr_error_locate(error, "%s", steps[i].failure);
      return NULL;
    }
    if (step.tool == &wr_optimizer) request.module = output;
  }
  wr_case *runnable = wr_arena_copy(arena, test_case, sizeof *test_case);
  runnable->language = WR_LANGUAGE(SPIRV);
  runnable->n_passes = runnable->n_attachments = 0;
  wr_case_set_words(runnable, request.module);
  return runnable;
}

static const char *module_text(wr_arena *arena, const wr_toolchain *toolchain,
                               const wr_case *test_case, wr_words module) {
  wr_tool_request request = {&wr_disassembler, "spv1.6", .module = module};
  // The disassembler's other options would lose the header, or the order of the blocks.
  wr_strings raw_ids = WR_STRINGS("--raw-id");
  if (wr_strings_contain(wr_case_options(test_case), raw_ids.items[0])) request.options = raw_ids;
  wr_tool_result result = wr_toolchain_run(arena, toolchain, &request);
  return result.status == WR_ENDING(SUCCEEDED) ? result.text : wr_hex_write(arena, module);
}

const char *wr_export_shader_text(wr_arena *arena, const wr_toolchain *toolchain,
                                  const wr_case *test_case) {
  if (test_case->language != WR_LANGUAGE(SPIRV))
    return wr_string_from_bytes(arena, wr_case_shader(test_case));
  return module_text(arena, toolchain, test_case, wr_case_words(test_case));
}

const char *wr_export_text_extension(const wr_case *test_case) {
  return wr_language_extension(test_case->language == WR_LANGUAGE(SPIRV)
                                   ? WR_LANGUAGE(SPIRV_ASSEMBLY)
                                   : test_case->language);
}

static wr_format choose_format(const wr_case *test_case, const char *format, const char *path,
                               wr_error *error) {
  const char *name = format ? format : wr_path_extension(path);
  const char *own_name = wr_export_text_extension(test_case);
  wr_format chosen = wr_format_find(name), own = wr_format_find(own_name);
  bool is_source = own != WR_FORMAT_ASSEMBLY;
  if (!chosen && is_source && wr_stage_find(name)) return own;
  if (chosen == own || chosen == WR_FORMAT_STORED || chosen == WR_FORMAT_BINARY ||
      chosen == WR_FORMAT_ASSEMBLY || chosen == WR_FORMAT_HEX)
    return chosen;
  wr_error_set(error, "%s: this case cannot be written as '%s'; use case, spv, spvasm%s%s", path,
               name, is_source ? " or " : "", is_source ? own_name : "");
  return WR_FORMAT_UNKNOWN;
}

bool wr_export_check_format(const wr_case *test_case, const char *format, const char *path,
                            wr_error *error) {
  return choose_format(test_case, format, path, error) != WR_FORMAT_UNKNOWN;
}

bool wr_export_case(wr_arena *arena, const wr_toolchain *toolchain, const wr_case *test_case,
                    const char *format, const char *path, wr_error *error) {
  wr_format chosen = choose_format(test_case, format, path, error);
  if (!chosen) return false;
  if (chosen == WR_FORMAT_STORED)
    return wr_file_write(path, wr_case_encode(arena, test_case), error);
  if (chosen == wr_format_find(wr_export_text_extension(test_case)) &&
      test_case->language != WR_LANGUAGE(SPIRV))
    return wr_file_write(path, wr_case_shader(test_case), error);
  wr_words module;
  if (!wr_export_module(arena, toolchain, test_case, &module, error)) {
    wr_error_locate(error, "%s: there is no module to write", path);
    return false;
  }
  if (chosen == WR_FORMAT_BINARY) return wr_file_write(path, wr_words_as_bytes(module), error);
  const char *text = chosen == WR_FORMAT_HEX ? wr_hex_write(arena, module)
                                             : module_text(arena, toolchain, test_case, module);
  return wr_file_write(path, wr_string_as_bytes(text), error);
}
