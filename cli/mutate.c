#include "mutators/mutate.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/inputs.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/import/export.h"
#include "core/oracle/recipes.h"

enum { MOST_MUTANTS = 1000000, MOST_ATTEMPTS = 40 };

// A shader's file holds neither passes nor inputs, so there the shader itself must differ.
static const wr_case *make_mutant(wr_arena *arena, const wr_mutation_settings *settings,
                                  const wr_case *original, bool whole_case, uint64_t seed) {
  wr_random random = wr_random_from_seed(seed);
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const wr_case *mutant = wr_mutate_case(arena, &random, settings, original);
    if (whole_case ? !wr_bytes_equal(wr_case_encode(arena, mutant), wr_case_encode(arena, original))
                   : !wr_bytes_equal(wr_case_shader(mutant), wr_case_shader(original)))
      return mutant;
  }
  return NULL;
}

// GLSL has no mutations of its own.
static const wr_case *load_original(const wr_invocation *invocation, const wr_toolchain *tools) {
  const char *path = invocation->operands.items[0];
  wr_case *original = wr_cli_load_case(invocation, path);
  if (original->language != WR_LANGUAGE(GLSL)) return original;
  wr_words words;
  wr_error error;
  if (!wr_export_module(invocation->arena, tools, original, &words, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s", path, error.message);
  original->language = WR_LANGUAGE(SPIRV);
  wr_case_set_words(original, words);
  return original;
}

static wr_exit_status run(const wr_invocation *invocation) {
  const char *folder = wr_flag_required(invocation, "--out");
  wr_strings formats = WR_STRINGS("case", "spv", "spvasm", "hlsl");
  const char *format = formats.items[wr_flag_choice(invocation, "--format", formats, 0)];
  uint64_t seed = wr_flag_number(invocation, "--seed", 1, 0, UINT64_MAX);
  uint64_t count = wr_flag_number(invocation, "--count", 1, 1, MOST_MUTANTS);
  wr_toolchain tools = wr_cli_import_options(invocation).toolchain;
  const wr_case *original = load_original(invocation, &tools);
  wr_mutation_settings settings = {wr_pass_flags_known(invocation->arena, &tools)};
  if (wr_flag_given(invocation, "--passes")) settings.aimed_passes = wr_case_passes(original);

  wr_error error;
  if (!wr_export_check_format(original, format, folder, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  for (uint64_t i = 0; i < count; i++) {
    WR_SCOPED_ARENA(arena);
    const wr_case *mutant =
        make_mutant(&arena, &settings, original, !strcmp(format, "case"), wr_hash_combine(seed, i));
    if (!mutant)
      wr_cli_fail(invocation, WR_EXIT_INCONCLUSIVE, "%s: the shader has nothing to mutate",
                  invocation->operands.items[0]);
    const char *path =
        wr_arena_format(&arena, "%s/mutant-%" PRIu64 "-%04" PRIu64 ".%s", folder, seed, i, format);
    wr_cli_protect_inputs(invocation, path);
    if (!wr_folder_create(folder, &error) ||
        !wr_export_case(&arena, &tools, mutant, format, path, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  printf("Wrote %" PRIu64 " mutant%s to %s.\n", count, count == 1 ? "" : "s", folder);
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "where the mutants go"},
    {"--seed", "N", "for the random choices (1)"},
    {"--count", "N", "how many mutants (1)"},
    {"--format", "NAME", "case (the default), spv, spvasm or hlsl"},
    {0},
};

const wr_subcommand wr_subcommand_mutate = {
    .name = "mutate",
    .usage = "INPUT [--seed N] [--count N] [--format NAME] --out DIR",
    .summary = "write mutants of a shader or a case",
    .description =
        "Each mutant is INPUT with a few changes, and nearly always valid if INPUT is. In a .case\n"
        "the passes and inputs change too. GLSL is compiled first, and mutated as SPIR-V.",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_INPUT | WR_FLAGS_PASSES,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
