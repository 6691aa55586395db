#include "triage/campaign/test_seeds.h"

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "mutators/pipeline/pipeline.h"
#include "mutators/spirv/generator/generator.h"

enum { MOST_CAPABILITIES_TRIED = 4, LARGEST_SEED = 60 << 10 };

static bool is_valid(wr_arena *arena, const wr_toolchain *tools, const wr_case *seed) {
  wr_tool_request request = wr_case_tool_request(seed, &wr_validator);
  return wr_toolchain_run(arena, tools, &request).status == WR_ENDING(SUCCEEDED);
}

// In the first environment that takes it, or NULL.
static wr_case *valid_case(wr_arena *arena, const wr_toolchain *tools, const char *assembly) {
  static const struct {
    const char *name;
    uint32_t minor_version;
  } environments[] = {{"vulkan1.1", 3}, {"spv1.3", 3}, {"spv1.6", 6}};
  wr_tool_request request = {&wr_assembler, "spv1.6", .source = wr_string_as_bytes(assembly)};
  wr_tool_result result = wr_toolchain_run(arena, tools, &request);
  if (result.status != WR_ENDING(SUCCEEDED)) return NULL;
  wr_case *seed = wr_case_create(arena);
  for (size_t i = 0; i < WR_COUNT_OF(environments); i++) {
    result.module.items[1] = WR_SPIRV_VERSION(1, environments[i].minor_version);
    wr_case_set_words(seed, result.module);
    seed->target_env = (char *)environments[i].name;
    if (is_valid(arena, tools, seed)) return seed;
  }
  return NULL;
}

// Tests share long preambles, which may declare what these tools refuse and this test has no use
// for.
static wr_case *repaired_case(wr_arena *arena, const wr_toolchain *tools, const char *assembly) {
  wr_strings lines = wr_test_source_used_lines(arena, assembly);
  wr_case *seed = valid_case(arena, tools, wr_strings_join(arena, lines, "\n"));
  for (size_t i = lines.count, tried = 0; !seed && i-- && tried < MOST_CAPABILITIES_TRIED;) {
    const char *line = lines.items[i];
    if (!strstr(line, "OpCapability")) continue;
    lines.items[i] = "";
    seed = valid_case(arena, tools, wr_strings_join(arena, lines, "\n"));
    lines.items[i] = line;
    tried++;
  }
  return seed;
}

// Returns the module that the seed then has.
static const wr_module *expose_values(wr_arena *arena, const wr_toolchain *tools, wr_random *random,
                                      wr_case *seed) {
  wr_words words = wr_case_words(seed);
  wr_module *module = wr_module_parse(arena, words, NULL);
  if (module && wr_expose_values(module, random)) {
    wr_case_set_words(seed, wr_module_write(arena, module));
    if (!is_valid(arena, tools, seed)) wr_case_set_words(seed, words);
  }
  return wr_module_parse(arena, wr_case_words(seed), NULL);
}

// Tests of code that passes share name no pass, but their file names that code: fold_test.cpp.
static const wr_pass *pass_for_file(const char *path) {
  const char *name = wr_path_name(path);
  size_t length = strcspn(name, "_.");
  const wr_pass *found = NULL;
  for (const wr_pass *pass = wr_passes; length && pass < wr_passes + wr_pass_count; pass++) {
    if (pass->recipes && pass->shared_code && !strncmp(pass->shared_code, name, length))
      found = pass;
  }
  return found;
}

static wr_strings passes_for(wr_arena *arena, wr_random *random,
                             const wr_mutation_settings *settings, const wr_module *module,
                             const wr_pass *pass) {
  if (pass && !settings->aimed_passes.count &&
      wr_strings_contain(settings->known_passes, pass->flag))
    return wr_pipeline_for_pass(arena, random, settings, module, pass);
  return wr_pipeline_choose(arena, random, settings, module);
}

wr_case *wr_test_seed(wr_arena *arena, const wr_seed_maker *maker, const char *source_path,
                      const wr_test_module *test) {
  wr_case *seed = valid_case(arena, &maker->tools, test->assembly);
  if (!seed) seed = repaired_case(arena, &maker->tools, test->assembly);
  if (!seed) return NULL;
  wr_random random =
      wr_random_from_seed(wr_hash_combine(wr_hash_string(test->assembly), maker->seed));
  const wr_module *module = expose_values(arena, &maker->tools, &random, seed);
  if (!module || seed->shader.len > LARGEST_SEED) return NULL;
  wr_case_set_passes(seed, passes_for(arena, &random, maker->settings, module,
                                      test->pass ? test->pass : pass_for_file(source_path)));
  return seed;
}
