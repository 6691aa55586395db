// `wringer gen`: writes generated shaders.
#include "cli/gen_tests.h"
#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/series.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"
#include "core/tools/options.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "core/tools/toolchain.h"
#include "mutators/mutate.h"

typedef struct {
  const wr_invocation *invocation;
  wr_mutation_settings settings;
  wr_language language;
} request;

static const char *wanted_stage(const wr_invocation *invocation) {
  const char *given = wr_flag_text(invocation, "--stage", NULL);
  const char *stage = given ? wr_stage_find(given) : NULL;
  if (given && !stage)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--stage: '%s' is not one of %s", given,
                wr_stage_list(invocation->arena));
  return stage;
}

static wr_mutation_settings settings_from(const wr_invocation *invocation, wr_language language) {
  bool is_hlsl = language == WR_LANGUAGE(HLSL);
  wr_mutation_settings settings = {wr_pass_flags_known(invocation->arena, &(wr_toolchain){0})};
  settings.compute_only = wr_flag_given(invocation, "--portable");
  settings.kernel_only = wr_flag_given(invocation, "--kernel");
  settings.opencl_only = language == WR_LANGUAGE(OPENCL_C);
  const wr_compiler *compiler = wr_cli_compiler(invocation);
  if (compiler && !(is_hlsl && compiler->takes == WR_TAKES_HLSL))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "--compiler needs --lang hlsl, and a compiler of HLSL");
  settings.hlsl_profile = compiler ? compiler->hlsl_profile : NULL;
  settings.stage = wanted_stage(invocation);
  settings.target_env = wr_cli_target_env(invocation);
  if (settings.kernel_only && (settings.compute_only || language != WR_LANGUAGE(SPIRV)))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--kernel cannot go with %s",
                is_hlsl                ? "--lang hlsl"
                : settings.opencl_only ? "--lang opencl"
                                       : "--portable");
  wr_case *aim = wr_case_create(invocation->arena);
  wr_cli_apply_passes(invocation, aim);
  settings.aimed_passes = wr_case_passes(aim);
  return settings;
}

static const char *stage_of(wr_arena *arena, const wr_case *made) {
  if (made->language != WR_LANGUAGE(SPIRV)) return made->stage;
  const wr_module *module = wr_module_parse(arena, wr_case_words(made), NULL);
  return wr_stage_of_model(wr_instruction_operand(wr_module_entry_point(module, ""), 0));
}

static bool move_to_environment(wr_arena *arena, wr_case *made, const char *target_env) {
  made->target_env = (char *)target_env;
  if (made->language != WR_LANGUAGE(SPIRV)) return true;
  wr_tool_request validation = wr_case_tool_request(made, &wr_validator);
  return wr_toolchain_run(arena, &(wr_toolchain){0}, &validation).status == WR_ENDING(SUCCEEDED);
}

static const wr_case *attempt_shader(wr_arena *arena, wr_random *random, const void *context) {
  const request *wanted = context;
  wr_case *made =
      wr_generate_case(arena, random, &wanted->settings, WR_TASK(OPTIMIZE), wanted->language);
  const char *stage = wanted->settings.stage;
  if (stage && strcmp(stage, stage_of(arena, made))) return NULL;
  // Only a case can say that its module is valid under the rules before legalisation.
  if (strcmp(wr_series_format(wanted->invocation), "case") &&
      wr_strings_contain(wr_case_options(made), WR_BEFORE_LEGALIZATION))
    return NULL;
  const char *target_env = wanted->settings.target_env;
  if (target_env && !move_to_environment(arena, made, target_env)) return NULL;
  wr_cli_apply_passes(wanted->invocation, made);
  return made;
}

static wr_exit_status run_on_tests(const wr_invocation *invocation) {
  wr_strings others = WR_STRINGS("--lang", "--stage", "--target-env", "--portable", "--kernel");
  WR_FOREACH(flag, &others) {
    if (wr_flag_given(invocation, *flag))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--from-tests cannot go with %s", *flag);
  }
  wr_mutation_settings settings = settings_from(invocation, WR_LANGUAGE(SPIRV));
  return wr_gen_from_tests(invocation, &settings);
}

static wr_exit_status run(const wr_invocation *invocation) {
  if (wr_flag_given(invocation, "--from-tests")) return run_on_tests(invocation);
  static const wr_language languages[] = {WR_LANGUAGE(SPIRV), WR_LANGUAGE(HLSL),
                                          WR_LANGUAGE(OPENCL_C)};
  const char *format = wr_series_format(invocation);
  size_t usual = !strcmp(format, "hlsl") ? 1 : !strcmp(format, "cl") ? 2 : 0;
  wr_language language =
      languages[wr_flag_choice(invocation, "--lang", WR_STRINGS("spirv", "hlsl", "opencl"), usual)];
  request wanted = {invocation, settings_from(invocation, language), language};
  return wr_series_write(
      invocation, &(wr_series){"gen",
                               "shader",
                               attempt_shader,
                               &wanted,
                               "the generator makes no shader that fits --stage and --target-env",
                               {.isolated = language == WR_LANGUAGE(HLSL)}});
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "where the shaders go"},
    {"--lang", "NAME", "spirv (the default), hlsl or opencl"},
    {"--seed", "N", "for the random choices (1)"},
    {"--count", "N", "how many shaders (1)"},
    {"--format", "NAME", "case (the default), spv, spvasm, hlsl or cl", wr_series_formats},
    {"--stage", "NAME", "only shaders of this stage: comp, vert, frag, ..."},
    {"--target-env", "NAME", "only shaders for this environment: vulkan1.0, vulkan1.3, ..."},
    {"--portable", NULL, "only compute shaders whose results every Vulkan device agrees on"},
    {"--kernel", NULL, "only Kernel modules"},
    {"--compiler", "NAME_OR_FILE", "only the HLSL that this compiler takes"},
    {"--from-tests", "DIR", "take the modules in a compiler's C++ tests instead, all or --count"},
    {0},
};

const wr_subcommand wr_subcommand_gen = {
    .name = "gen",
    .usage = "[--lang spirv|hlsl|opencl] [--seed N] [--count N] [--format NAME] --out DIR",
    .summary = "write random shaders",
    .description =
        "They are valid, end quickly and have no undefined behaviour. Most are compute shaders "
        "for\n"
        "Vulkan 1.1 that read set 0, binding 0 and write binding 1. A .case also has passes and\n"
        "inputs. With --passes, the shaders have what those passes work on.",
    .examples = "--passes --loop-unroll --count 10 --format spvasm --out loops",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_PASSES | WR_FLAGS_JSON,
    .run = run,
};
