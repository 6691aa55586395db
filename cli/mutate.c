// `wringer mutate`: writes mutants of a shader.
#include "mutators/mutate.h"

#include "cli/inputs.h"
#include "cli/series.h"
#include "core/tools/spirv_tools/optimizer.h"

typedef struct {
  wr_mutation_settings settings;
  const wr_case *original;
  bool whole_case;
} request;

// A shader's file holds neither passes nor inputs, so there the shader itself must differ.
static const wr_case *attempt_mutant(wr_arena *arena, wr_random *random, const void *context) {
  const request *wanted = context;
  const wr_case *original = wanted->original;
  const wr_case *mutant = wr_mutate_case(arena, random, &wanted->settings, original);
  bool is_same =
      wanted->whole_case
          ? wr_bytes_equal(wr_case_encode(arena, mutant), wr_case_encode(arena, original))
          : wr_bytes_equal(wr_case_shader(mutant), wr_case_shader(original));
  return is_same ? NULL : mutant;
}

static wr_exit_status run(const wr_invocation *invocation) {
  const char *path = invocation->operands.items[0];
  wr_toolchain tools = wr_cli_import_options(invocation).toolchain;
  wr_case *original = wr_cli_load_case(invocation, path);
  // GLSL has no mutations of its own.
  if (original->language == WR_LANGUAGE(GLSL)) wr_cli_compile(invocation, path, original);
  request wanted = {{wr_pass_flags_known(invocation->arena, &tools)},
                    original,
                    !strcmp(wr_series_format(invocation), "case")};
  if (wr_flag_given(invocation, "--passes"))
    wanted.settings.aimed_passes = wr_case_passes(original);
  const char *complaint =
      wr_arena_format(invocation->arena, "%s: the shader has nothing to mutate", path);
  return wr_series_write(
      invocation, &(wr_series){"mutant", "mutant", attempt_mutant, &wanted, complaint, tools});
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "where the mutants go"},
    {"--seed", "N", "for the random choices (1)"},
    {"--count", "N", "how many mutants (1)"},
    {"--format", "NAME", "case (the default), spv, spvasm or hlsl", wr_series_formats},
    {0},
};

const wr_subcommand wr_subcommand_mutate = {
    .name = "mutate",
    .usage = "INPUT [--seed N] [--count N] [--format NAME] --out DIR",
    .summary = "write mutants of a shader or a case",
    .description =
        "Each mutant is INPUT with a few changes, and nearly always valid if INPUT is. In a .case\n"
        "the passes and inputs change too. GLSL is compiled first, and mutated as SPIR-V.",
    .examples = "shaders/sky.frag --count 10 --format spvasm --out mutants",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
