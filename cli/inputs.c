#include "cli/inputs.h"

#include "cli/judging.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/hlsl/profile.h"
#include "core/import/export.h"
#include "core/tools/options.h"
#include "core/tools/passes/flags.h"
#include "core/tools/spirv_tools/optimizer.h"

#define TARGET_ENV_FLAG "--target-env="

static const char *checked_target_env(const wr_invocation *invocation, const char *name) {
  if (name && !wr_target_env_is_known(name))
    wr_cli_fail(
        invocation, WR_EXIT_BAD_INPUT,
        "--target-env: unknown environment '%s'; it looks like vulkan1.1, spv1.5 or opencl2.0",
        name);
  return name;
}

const char *wr_cli_target_env(const wr_invocation *invocation) {
  return checked_target_env(invocation, wr_flag_text(invocation, "--target-env", NULL));
}

wr_import_options wr_cli_import_options(const wr_invocation *invocation) {
  wr_worker_settings settings = wr_cli_worker_settings(invocation);
  return (wr_import_options){.language = wr_flag_text(invocation, "--lang", NULL),
                             .stage = wr_flag_text(invocation, "--stage", NULL),
                             .entry_point = wr_flag_text(invocation, "--entry", NULL),
                             .target_env = wr_cli_target_env(invocation),
                             .toolchain = wr_worker_toolchain(&settings),
                             .tool_options = invocation->tool_options,
                             .macros = wr_flag_values(invocation, "-D"),
                             .include_folders = wr_flag_values(invocation, "-I")};
}

static void read_passes(const wr_invocation *invocation, wr_case_flags *given) {
  given->has_passes = wr_flag_given(invocation, "--passes");
  if (!given->has_passes) return;
  wr_arena *arena = invocation->arena;
  wr_strings flags = {0};
  wr_error error;
  if (!wr_pass_flags_parse(arena,
                           wr_strings_join(arena, wr_flag_values(invocation, "--passes"), "\n"),
                           &flags, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--passes: %s", error.message);
  WR_FOREACH(flag, &flags) {
    if (wr_tool_option_find(*flag))
      WR_PUSH(arena, &given->options, *flag);
    else if (wr_string_starts_with(*flag, TARGET_ENV_FLAG))
      given->target_env = checked_target_env(invocation, *flag + strlen(TARGET_ENV_FLAG));
    // The judge decides for itself when to validate.
    else if (!wr_strings_contain(WR_STRINGS("--validate-after-all", "--skip-validation"), *flag))
      WR_PUSH(arena, &given->passes, *flag);
  }
  wr_toolchain toolchain = wr_cli_import_options(invocation).toolchain;
  if (!wr_pass_flags_check(&toolchain, given->passes, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--passes: %s", error.message);
}

wr_case_flags wr_cli_case_flags(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  const wr_compiler *compiler = wr_cli_compiler(invocation);
  wr_case_flags given = {compiler ? compiler->name : NULL,
                         .hlsl_profile = compiler ? compiler->hlsl_profile : NULL,
                         .buffers = wr_input_create(arena)};
  WR_APPEND(arena, &given.options, invocation->tool_options.items, invocation->tool_options.count);
  read_passes(invocation, &given);
  wr_strings buffers = wr_flag_values(invocation, "--buffer");
  wr_error error;
  WR_FOREACH(buffer, &buffers) {
    if (!wr_import_buffer_flag(arena, given.buffers, *buffer, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  return given;
}

// The buffers replace their namesakes in the case's first input, which is then its only one.
static void apply_buffers(wr_arena *arena, const wr_input *buffers, wr_case *test_case) {
  if (!buffers || !buffers->n_resources) return;
  if (!test_case->n_inputs) wr_case_add_input(arena, test_case, wr_input_create(arena));
  test_case->n_inputs = 1;
  for (size_t i = 0; i < buffers->n_resources; i++) {
    const wr_resource *given = buffers->resources[i];
    wr_input *input = test_case->inputs[0];
    wr_resource *resource = wr_input_find(input, given->kind, given->set, given->binding, 0);
    if (!resource)
      resource = wr_input_add(arena, input, given->kind, given->set, given->binding, (wr_bytes){0});
    resource->data = given->data;
    resource->memory = resource->offset = 0;
  }
}

static void apply_flags(wr_arena *arena, const wr_case_flags *flags, wr_case *test_case) {
  if (flags->compiler) {
    test_case->compiler = (char *)flags->compiler;
    test_case->n_passes = 0;
  }
  WR_FOREACH(option, &flags->options) wr_case_add_option(arena, test_case, *option);
  wr_hlsl_state_profile(arena, test_case, flags->hlsl_profile);
  if (flags->target_env) test_case->target_env = (char *)flags->target_env;
  if (flags->has_passes) wr_case_set_passes(test_case, flags->passes);
  apply_buffers(arena, flags->buffers, test_case);
}

void wr_cli_apply_passes(const wr_invocation *invocation, wr_case *test_case) {
  wr_case_flags flags = {0};
  read_passes(invocation, &flags);
  apply_flags(invocation->arena, &flags, test_case);
}

void wr_cli_apply_flags(const wr_invocation *invocation, wr_case *test_case) {
  wr_case_flags flags = wr_cli_case_flags(invocation);
  apply_flags(invocation->arena, &flags, test_case);
}

wr_case *wr_case_flags_import(wr_arena *arena, const wr_case_flags *flags, const wr_user_file *file,
                              wr_import_options options, wr_error *error) {
  options.tool_options = flags->options;
  if (flags->target_env) options.target_env = flags->target_env;
  bool was_stored = false;
  wr_case *test_case = wr_import_user_file(arena, file, &options, &was_stored, error);
  if (!test_case) return NULL;
  if (!was_stored) wr_case_set_passes(test_case, wr_string_split(arena, "-O", " "));
  apply_flags(arena, flags, test_case);
  return test_case;
}

static wr_case *load_case(const wr_invocation *invocation, const wr_user_file *file,
                          wr_import_options options) {
  wr_case_flags flags = wr_cli_case_flags(invocation);
  wr_error error;
  wr_case *test_case = wr_case_flags_import(invocation->arena, &flags, file, options, &error);
  if (!test_case) wr_cli_fail(invocation, wr_import_exit_status(&error), "%s", error.message);
  return test_case;
}

wr_user_file wr_cli_read_file(const wr_invocation *invocation, const char *path) {
  wr_user_file file;
  wr_error error;
  if (!wr_format_read_file(invocation->arena, path, wr_flag_text(invocation, "--lang", NULL), &file,
                           &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  return file;
}

wr_case *wr_cli_load_case(const wr_invocation *invocation, const char *path) {
  wr_user_file file = wr_cli_read_file(invocation, path);
  return wr_cli_case_of_file(invocation, &file);
}

wr_case *wr_cli_case_of_file(const wr_invocation *invocation, const wr_user_file *file) {
  return load_case(invocation, file, wr_cli_import_options(invocation));
}

wr_cases wr_cli_load_shaders(const wr_invocation *invocation, const char *path) {
  wr_user_file file = wr_cli_read_file(invocation, path);
  wr_import_options options = wr_cli_import_options(invocation);
  options.keep_malformed = true;
  wr_strings choices = wr_import_shader_choices(invocation->arena, &file, &options);
  wr_cases shaders = {0};
  WR_FOREACH(choice, &choices) {
    options.entry_point = *choice;
    WR_PUSH(invocation->arena, &shaders, load_case(invocation, &file, options));
  }
  return shaders;
}

void wr_cli_compile(const wr_invocation *invocation, const char *path, wr_case *test_case) {
  wr_toolchain toolchain = wr_cli_import_options(invocation).toolchain;
  wr_words words;
  wr_error error;
  if (!wr_export_module(invocation->arena, &toolchain, test_case, &words, &error))
    wr_cli_fail(invocation, wr_import_exit_status(&error), "%s: %s", path, error.message);
  test_case->language = WR_LANGUAGE(SPIRV);
  test_case->n_attachments = 0;
  wr_case_set_words(test_case, words);
}

void wr_cli_protect_inputs(const wr_invocation *invocation, const char *output_path) {
  WR_FOREACH(operand, &invocation->operands) {
    if (wr_file_is_same(*operand, output_path))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: the output would overwrite the input",
                  output_path);
  }
}
