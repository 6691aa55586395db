#include "mutators/afl/plugin.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "core/tools/passes/passes.h"
#include "core/tools/toolchain.h"
#include "mutators/mutate.h"
#include "tests/support/test.h"

// Loaded as afl-fuzz loads it.
static void *find(wr_arena *arena, const char *name) {
  void *library = dlopen(wr_test_build_path(arena, "wringer-afl-mutator.so"), RTLD_NOW);
  void *function = library ? dlsym(library, name) : NULL;
  if (!function) fail_msg("%s", dlerror());
  return function;
}
#define CALL(function, ...) ((__typeof__(function) *)find(arena, #function))(__VA_ARGS__)

static wr_bytes generate(wr_arena *arena, wr_task task, uint64_t seed) {
  wr_random random = wr_random_from_seed(seed);
  return wr_case_encode(arena, wr_generate_case(arena, &random, &(wr_mutation_settings){0}, task,
                                                WR_LANGUAGE(SPIRV)));
}

WR_TEST(the_mutators_link_without_the_toolchain) {
  const char *path = wr_test_build_path(arena, "wringer-afl-mutator.so");
  const char *symbols = wr_test_run(arena, WR_STRINGS("nm", path)).output;
  assert_contains(symbols, "wr_mutate_case");
  assert_null(strstr(symbols, "spvtools"));
  assert_null(strstr(symbols, "wr_toolchain"));
  assert_null(strstr(symbols, "U wr_"));
}

WR_TEST(mutants_keep_their_task_and_other_bytes_become_cases) {
  wr_afl_plugin *plugin = CALL(afl_custom_init, NULL, 1);
  wr_bytes entry = generate(arena, WR_TASK(ASSEMBLE), 1), text = wr_string_as_bytes("no case");
  for (int round = 0; round < 20; round++) {
    wr_bytes given = round % 2 ? entry : text, mutant;
    mutant.size =
        CALL(afl_custom_fuzz, plugin, given.data, given.size, &mutant.data, NULL, 0, 1 << 16);
    const wr_case *decoded = wr_case_decode(arena, mutant, NULL);
    assert_non_null(decoded);
    assert_int_equal(decoded->task, round % 2 ? WR_TASK(ASSEMBLE) : WR_TASK(OPTIMIZE));
  }
  assert_int_equal(CALL(afl_custom_init_trim, plugin, text.data, text.size), 0);
  CALL(afl_custom_deinit, plugin);
}

WR_TEST(with_a_mix_an_entry_also_leads_to_other_tasks) {
  setenv(WR_ENV_MIX, wr_arena_format(arena, "%d:%d:1", WR_TASK(LINK), WR_LANGUAGE(SPIRV)), 1);
  wr_afl_plugin *plugin = CALL(afl_custom_init, NULL, 1);
  unsetenv(WR_ENV_MIX);
  wr_bytes entry = generate(arena, WR_TASK(PARSE_FLAGS), 1), mutant;
  unsigned links = 0;
  for (int round = 0; round < 30; round++) {
    mutant.size =
        CALL(afl_custom_fuzz, plugin, entry.data, entry.size, &mutant.data, NULL, 0, 1 << 16);
    links += wr_case_decode(arena, mutant, NULL)->task == WR_TASK(LINK);
  }
  assert_in_range(links, 1, 20);
  CALL(afl_custom_deinit, plugin);
}

static unsigned count_cases_with(wr_arena *arena, const char *flag) {
  wr_afl_plugin *plugin = CALL(afl_custom_init, NULL, 1);
  unsigned count = 0;
  for (int round = 0; round < 20; round++) {
    wr_bytes mutant;
    mutant.size = CALL(afl_custom_fuzz, plugin, NULL, 0, &mutant.data, NULL, 0, 1 << 16);
    count += wr_strings_contain(wr_case_passes(wr_case_decode(arena, mutant, NULL)), flag);
  }
  CALL(afl_custom_deinit, plugin);
  return count;
}

WR_TEST(passes_are_drawn_by_the_weights_in_a_file) {
  assert_in_range(count_cases_with(arena, "--strip-debug"), 0, 5);
  uint8_t *weights = WR_NEW_ARRAY(arena, uint8_t, wr_pass_count);
  weights[wr_pass_find("--strip-debug") - wr_passes] = UINT8_MAX;
  setenv(WR_ENV_PASS_WEIGHTS, wr_test_write(arena, "weights", (wr_bytes){weights, wr_pass_count}),
         1);
  unsigned count = count_cases_with(arena, "--strip-debug");
  unsetenv(WR_ENV_PASS_WEIGHTS);
  assert_in_range(count, 15, 20);
}

WR_TEST(trimming_offers_smaller_valid_cases_and_builds_on_those_accepted) {
  wr_afl_plugin *plugin = CALL(afl_custom_init, NULL, 1);
  unsigned offers = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    wr_bytes entry = generate(arena, WR_TASK(OPTIMIZE), seed), offer;
    size_t accepted_size = entry.size;
    int32_t steps = CALL(afl_custom_init_trim, plugin, entry.data, entry.size);
    for (int32_t step = 0; step < steps; offers++) {
      offer.size = CALL(afl_custom_trim, plugin, &offer.data);
      assert_true(offer.size < accepted_size);
      const wr_case *trimmed = wr_case_decode(arena, offer, NULL);
      wr_tool_request request = wr_case_tool_request(trimmed, &wr_validator);
      wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
      if (result.status != WR_ENDING(SUCCEEDED))
        fail_msg("seed %d, step %d: %s", (int)seed, step, result.log);
      if (offers % 2) accepted_size = offer.size;
      step = CALL(afl_custom_post_trim, plugin, offers % 2);
    }
  }
  assert_true(offers > 20);
  CALL(afl_custom_deinit, plugin);
}
