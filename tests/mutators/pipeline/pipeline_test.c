#include "mutators/pipeline/pipeline.h"

#include "core/tools/passes/passes.h"
#include "core/tools/toolchain.h"
#include "mutators/pipeline/advice.h"
#include "mutators/pipeline/recipes.h"
#include "tests/support/test.h"

static const wr_mutation_settings DEFAULTS;

static wr_module *seed_module(wr_arena *arena, const char *name) {
  const char *path =
      wr_test_source_path(arena, wr_arena_format(arena, "corpus/spirv/%s.spvasm", name));
  return wr_module_parse(arena, wr_test_assemble(arena, wr_test_read_text(arena, path)), NULL);
}

// By index in wr_passes, how often each is in 4,000 lists.
static int *tally(wr_arena *arena, const wr_mutation_settings *settings, const wr_module *module) {
  int *counts = WR_NEW_ARRAY(arena, int, wr_pass_count);
  wr_random random = wr_random_from_seed(1);
  for (int i = 0; i < 4000; i++) {
    wr_strings passes = wr_pipeline_choose(arena, &random, settings, module);
    WR_FOREACH(flag, &passes) counts[wr_pass_find(*flag) - wr_passes]++;
  }
  return counts;
}

static size_t index_of(const char *flag) { return (size_t)(wr_pass_find(flag) - wr_passes); }

WR_TEST(every_pass_is_chosen) {
  const int *counts = tally(arena, &DEFAULTS, NULL);
  for (size_t i = 0; i < wr_pass_count; i++) {
    if (!counts[i]) fail_msg("%s is never chosen", wr_passes[i].flag);
  }
}

WR_TEST(preparations_name_real_passes) {
  for (size_t i = 0; i < wr_pass_count; i++) {
    const char *preparation = wr_pass_advice_for(&wr_passes[i]).preparation;
    wr_strings flags = wr_string_split(arena, preparation ? preparation : "", " ");
    WR_FOREACH(flag, &flags) assert_non_null(wr_pass_find(*flag));
  }
}

WR_TEST(the_recipes_have_the_optimisers_passes_in_its_order) {
  wr_strings recipes = WR_STRINGS("-O", "-Os", "--legalize-hlsl");
  WR_FOREACH(recipe, &recipes) {
    wr_strings ours = wr_recipe_passes(arena, *recipe);
    wr_strings real = wr_optimizer.split(arena, &(wr_toolchain){0}, *recipe);
    size_t matched = 0;
    WR_FOREACH(flag, &real)
      matched += matched < ours.count && !strcmp(wr_pass_name(arena, *flag), ours.items[matched]);
    assert_in_range(ours.count, 20, 50);
    assert_int_equal(matched, ours.count);
  }
}

WR_TEST(a_late_pass_often_follows_what_a_recipe_runs_before_it) {
  wr_random random = wr_random_from_seed(5);
  wr_mutation_settings settings = {.aimed_passes = WR_STRINGS("--copy-propagate-arrays")};
  const wr_module *module = seed_module(arena, "calls");
  int inlined = 0;
  for (int round = 0; round < 200; round++) {
    wr_strings passes = wr_pipeline_choose(arena, &random, &settings, module);
    assert_string_equal(passes.items[passes.count - 1], "--copy-propagate-arrays");
    inlined += wr_strings_contain(passes, "--inline-entry-points-exhaustive");
  }
  assert_in_range(inlined, 15, 100);
}

WR_TEST(passes_suit_the_module) {
  size_t unroll = index_of("--loop-unroll");
  assert_true(tally(arena, &DEFAULTS, seed_module(arena, "loop"))[unroll] >
              8 * tally(arena, &DEFAULTS, seed_module(arena, "composites"))[unroll]);
}

WR_TEST(a_pass_that_the_optimiser_lacks_is_never_chosen) {
  wr_mutation_settings settings = {.known_passes = WR_STRINGS("--loop-peeling", "--vector-dce")};
  const int *counts = tally(arena, &settings, NULL);
  for (size_t i = 0; i < wr_pass_count; i++) {
    bool is_known = wr_passes[i].traits & WR_PASS_RECIPE ||
                    wr_strings_contain(settings.known_passes, wr_passes[i].flag);
    assert_int_equal(counts[i] > 0, is_known);
  }
}

WR_TEST(a_lowered_weight_makes_a_pass_rare) {
  uint8_t *weights = memset(WR_NEW_ARRAY(arena, uint8_t, wr_pass_count), 255, wr_pass_count);
  size_t simplify = index_of("--simplify-instructions");
  weights[simplify] = 8;
  assert_true(tally(arena, &DEFAULTS, NULL)[simplify] >
              8 * tally(arena, &(wr_mutation_settings){.pass_weights = weights}, NULL)[simplify]);
}

WR_TEST(mutated_lists_stay_short_and_honour_the_terms) {
  wr_random random = wr_random_from_seed(2);
  wr_strings passes = {0};
  for (int round = 0; round < 5000; round++) {
    passes = wr_pipeline_mutate(arena, &random, &DEFAULTS, NULL, passes);
    assert_in_range(passes.count, 1, 16);
    for (size_t i = 0; i < passes.count; i++) {
      unsigned traits = wr_pass_find(passes.items[i])->traits;
      if (traits & WR_PASS_SETTING && i)
        assert_true(wr_pass_has(passes.items[i - 1], WR_PASS_SETTING));
      if (traits & WR_PASS_NEEDS_REACHABLE_BLOCKS)
        assert_string_equal(i ? passes.items[i - 1] : "", "--eliminate-dead-branches");
    }
  }
}

WR_TEST(aimed_passes_stay_in_the_list_and_in_order) {
  wr_random random = wr_random_from_seed(3);
  wr_mutation_settings settings = {.aimed_passes = WR_STRINGS("--loop-unroll-partial=7", "--ccp")};
  wr_strings passes = WR_STRINGS("-O");
  for (int round = 0; round < 200; round++) {
    passes = wr_pipeline_mutate(arena, &random, &settings, NULL, passes);
    assert_contains(wr_strings_join(arena, passes, " "), "--loop-unroll-partial=7 --ccp");
  }
}

WR_TEST(inputs_change_but_keep_their_size_and_spare_shared_data) {
  wr_random random = wr_random_from_seed(4);
  wr_case *test_case = wr_case_create(arena);
  wr_pipeline_mutate_inputs(arena, &random, test_case);
  assert_int_not_equal(test_case->input_seed, 0);

  wr_bytes original = wr_words_as_bytes(WR_WORDS(100, 200, 300));
  wr_input *input = wr_input_create(arena);
  wr_resource *buffer = wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, original);
  const uint8_t *shared = buffer->data.data;
  wr_case_add_input(arena, test_case, input);
  wr_pipeline_mutate_inputs(arena, &random, test_case);
  assert_int_equal(buffer->data.len, original.size);
  assert_memory_not_equal(buffer->data.data, original.data, original.size);
  assert_memory_equal(shared, original.data, original.size);
}
