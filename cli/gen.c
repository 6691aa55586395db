#include <inttypes.h>
#include <stdio.h>

#include "cli/inputs.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/import/export.h"
#include "core/oracle/recipes.h"
#include "mutators/mutate.h"

enum { MOST_CASES = 1000000 };

static wr_mutation_settings settings_from(const wr_invocation *invocation, bool is_hlsl) {
  wr_mutation_settings settings = {wr_pass_flags_known(invocation->arena, &(wr_toolchain){0})};
  settings.compute_only = wr_flag_given(invocation, "--portable");
  settings.kernel_only = wr_flag_given(invocation, "--kernel");
  if (settings.kernel_only && (settings.compute_only || is_hlsl))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--kernel cannot go with %s",
                is_hlsl ? "--lang hlsl" : "--portable");
  wr_case *aim = wr_case_create(invocation->arena);
  wr_cli_apply_passes(invocation, aim);
  settings.aimed_passes = wr_case_passes(aim);
  return settings;
}

static wr_exit_status run(const wr_invocation *invocation) {
  const char *folder = wr_flag_required(invocation, "--out");
  bool is_hlsl = wr_flag_choice(invocation, "--lang", WR_STRINGS("spirv", "hlsl"), 0);
  wr_strings formats = WR_STRINGS("case", "spv", "spvasm", "hlsl");
  const char *format = formats.items[wr_flag_choice(invocation, "--format", formats, 0)];
  if (!strcmp(format, "hlsl") && !wr_flag_given(invocation, "--lang")) is_hlsl = true;
  uint64_t seed = wr_flag_number(invocation, "--seed", 1, 0, UINT64_MAX);
  uint64_t count = wr_flag_number(invocation, "--count", 1, 1, MOST_CASES);
  wr_mutation_settings settings = settings_from(invocation, is_hlsl);
  wr_toolchain tools = {.isolated = is_hlsl};

  for (uint64_t i = 0; i < count; i++) {
    WR_SCOPED_ARENA(arena);
    wr_random random = wr_random_from_seed(wr_hash_combine(seed, i));
    wr_case *made = wr_generate_case(&arena, &random, &settings, WR_TASK(OPTIMIZE),
                                     is_hlsl ? WR_LANGUAGE(HLSL) : WR_LANGUAGE(SPIRV));
    wr_cli_apply_passes(invocation, made);
    const char *path =
        wr_arena_format(&arena, "%s/gen-%" PRIu64 "-%04" PRIu64 ".%s", folder, seed, i, format);
    wr_error error;
    if (!wr_export_check_format(made, format, path, &error) || !wr_folder_create(folder, &error) ||
        !wr_export_case(&arena, &tools, made, format, path, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  printf("Wrote %" PRIu64 " shader%s to %s.\n", count, count == 1 ? "" : "s", folder);
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "where the shaders go"},
    {"--lang", "NAME", "spirv (the default) or hlsl"},
    {"--seed", "N", "for the random choices (1)"},
    {"--count", "N", "how many shaders (1)"},
    {"--format", "NAME", "case (the default), spv, spvasm or hlsl"},
    {"--portable", NULL, "only compute shaders whose results every Vulkan device agrees on"},
    {"--kernel", NULL, "only OpenCL kernels"},
    {0},
};

const wr_subcommand wr_subcommand_gen = {
    .name = "gen",
    .usage = "[--lang spirv|hlsl] [--seed N] [--count N] [--format NAME] --out DIR",
    .summary = "write random shaders",
    .description =
        "They are valid, end quickly and have no undefined behaviour. Most are compute shaders "
        "for\n"
        "Vulkan 1.1 that read set 0, binding 0 and write binding 1. A .case also has passes and\n"
        "inputs. With --passes, the shaders have what those passes work on.",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_PASSES,
    .run = run,
};
