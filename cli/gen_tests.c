#include "cli/gen_tests.h"

#include <stdio.h>

#include "cli/inputs.h"
#include "cli/series.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/import/test_sources.h"
#include "core/judge/worker.h"
#include "mutators/pipeline/pipeline.h"
#include "mutators/spirv/generator/generator.h"

enum { MOST_CAPABILITIES_TRIED = 4, LARGEST_SEED = 60 << 10 };

typedef struct {
  const wr_invocation *invocation;
  const wr_mutation_settings *settings;
  wr_toolchain tools; // In another process, because many tests are there to provoke them.
  size_t found;
  wr_strings written;
} harvest;

static bool is_valid(wr_arena *arena, const harvest *self, const wr_case *seed) {
  wr_tool_request request = wr_case_tool_request(seed, &wr_validator);
  return wr_toolchain_run(arena, &self->tools, &request).status == WR_ENDING(SUCCEEDED);
}

// In the first environment that takes it, or NULL.
static wr_case *valid_case(wr_arena *arena, const harvest *self, const char *assembly) {
  static const struct {
    const char *name;
    uint32_t minor_version;
  } environments[] = {{"vulkan1.1", 3}, {"spv1.3", 3}, {"spv1.6", 6}};
  wr_tool_request request = {&wr_assembler, "spv1.6", .source = wr_string_as_bytes(assembly)};
  wr_tool_result result = wr_toolchain_run(arena, &self->tools, &request);
  if (result.status != WR_ENDING(SUCCEEDED)) return NULL;
  wr_case *seed = wr_case_create(arena);
  for (size_t i = 0; i < WR_COUNT_OF(environments); i++) {
    result.module.items[1] = WR_SPIRV_VERSION(1, environments[i].minor_version);
    wr_case_set_words(seed, result.module);
    seed->target_env = (char *)environments[i].name;
    if (is_valid(arena, self, seed)) return seed;
  }
  return NULL;
}

// Tests share long preambles, which may declare what these tools refuse and this test has no use
// for.
static wr_case *repaired_case(wr_arena *arena, const harvest *self, const char *assembly) {
  wr_strings lines = wr_test_source_used_lines(arena, assembly);
  wr_case *seed = valid_case(arena, self, wr_strings_join(arena, lines, "\n"));
  for (size_t i = lines.count, tried = 0; !seed && i-- && tried < MOST_CAPABILITIES_TRIED;) {
    const char *line = lines.items[i];
    if (!strstr(line, "OpCapability")) continue;
    lines.items[i] = "";
    seed = valid_case(arena, self, wr_strings_join(arena, lines, "\n"));
    lines.items[i] = line;
    tried++;
  }
  return seed;
}

// Returns the module that the seed then has.
static const wr_module *expose_values(wr_arena *arena, const harvest *self, wr_random *random,
                                      wr_case *seed) {
  wr_words words = wr_case_words(seed);
  wr_module *module = wr_module_parse(arena, words, NULL);
  if (module && wr_expose_values(module, random)) {
    wr_case_set_words(seed, wr_module_write(arena, module));
    if (!is_valid(arena, self, seed)) wr_case_set_words(seed, words);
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

static wr_strings passes_for(wr_arena *arena, const harvest *self, wr_random *random,
                             const wr_module *module, const wr_pass *pass) {
  wr_mutation_settings settings = *self->settings;
  if (pass && !settings.aimed_passes.count && wr_strings_contain(settings.known_passes, pass->flag))
    return wr_pipeline_for_pass(arena, random, &settings, module, pass);
  return wr_pipeline_choose(arena, random, &settings, module);
}

static void write_seed(harvest *self, const char *source, const wr_test_module *test) {
  WR_SCOPED_ARENA(arena);
  const wr_invocation *invocation = self->invocation;
  wr_case *seed = valid_case(&arena, self, test->assembly);
  if (!seed) seed = repaired_case(&arena, self, test->assembly);
  if (!seed) return;
  uint64_t hash = wr_hash_string(test->assembly);
  wr_random random = wr_random_from_seed(
      wr_hash_combine(hash, wr_flag_number(invocation, "--seed", 1, 0, UINT64_MAX)));
  const wr_module *module = expose_values(&arena, self, &random, seed);
  if (!module || seed->shader.len > LARGEST_SEED) return;
  wr_case_set_passes(seed, passes_for(&arena, self, &random, module,
                                      test->pass ? test->pass : pass_for_file(source)));
  wr_cli_apply_passes(invocation, seed);
  const char *name = wr_path_name(source);
  const char *stem =
      wr_arena_format(&arena, "%.*s-%04zu", (int)strcspn(name, "."), name, self->written.count);
  WR_PUSH(invocation->arena, &self->written, wr_series_write_case(invocation, stem, seed));
}

static void read_source(harvest *self, const char *path, uint64_t limit) {
  WR_SCOPED_ARENA(arena);
  if (!wr_strings_contain(WR_STRINGS("cpp", "cc", "cxx", "c"), wr_path_extension(path))) return;
  wr_bytes source;
  wr_error error;
  if (!wr_file_read(&arena, path, &source, &error))
    wr_cli_fail(self->invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  wr_test_modules tests = wr_test_source_modules(&arena, (const char *)source.data);
  for (size_t i = 0; i < tests.count && self->written.count < limit; i++, self->found++)
    write_seed(self, path, &tests.items[i]);
}

wr_exit_status wr_gen_from_tests(const wr_invocation *invocation,
                                 const wr_mutation_settings *settings) {
  const char *folder = wr_flag_required(invocation, "--from-tests");
  uint64_t limit = wr_flag_number(invocation, "--count", UINT64_MAX, 1, UINT64_MAX);
  wr_flag_required(invocation, "--out");
  harvest self = {invocation, settings, wr_worker_toolchain(&(wr_worker_settings){0})};
  wr_strings paths = {0};
  wr_error error;
  if (!wr_folder_collect_files(invocation->arena, folder, &paths, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  for (size_t i = 0; i < paths.count && self.written.count < limit; i++)
    read_source(&self, paths.items[i], limit);
  if (!self.written.count)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: no C++ source there holds a valid module",
                folder);
  if (self.found > self.written.count)
    fprintf(stderr, "Left out %zu of %zu modules, which are invalid or too large.\n",
            self.found - self.written.count, self.found);
  wr_series_announce(invocation, "seed", self.written);
  return WR_EXIT_OK;
}
