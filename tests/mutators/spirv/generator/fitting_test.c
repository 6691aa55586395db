// Generated cases and their mutants keep to what a compiler's description states.
#include "mutators/spirv/generator/fitting.h"

#include "core/tools/described/compiler.h"
#include "mutators/mutate.h"
#include "tests/support/test.h"

enum { CASE_COUNT = 60 };

static size_t count_misfits(const wr_profile *steering, const wr_profile *profile) {
  wr_mutation_settings settings = {.compute_only = true, .profile = steering};
  size_t misfits = 0;
  for (uint64_t seed = 0; seed < CASE_COUNT; seed++) {
    WR_SCOPED_ARENA(arena);
    wr_random random = wr_random_from_seed(seed);
    const wr_case *made =
        wr_generate_case(&arena, &random, &settings, WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
    assert_null(wr_test_validate(&arena, wr_case_words(made), made->target_env));
    misfits += !wr_case_fits(profile, made) ||
               !wr_case_fits(profile, wr_mutate_case(&arena, &random, &settings, made));
  }
  return misfits;
}

WR_TEST(cases_fit_the_shipped_descriptions) {
  wr_strings names = WR_STRINGS("tint", "naga");
  WR_FOREACH(name, &names) {
    const wr_profile *profile = &wr_compiler_find(arena, *name, NULL)->profile;
    assert_true(count_misfits(NULL, profile) > CASE_COUNT / 3);
    assert_int_equal(count_misfits(profile, profile), 0);
  }
}

WR_TEST(a_profile_is_read_back_as_it_was_printed) {
  const char *text = wr_profile_print(arena, &wr_compiler_find(arena, "tint", NULL)->profile);
  wr_profile again;
  assert_true(wr_profile_parse(arena, text, &again, NULL));
  assert_contains(text, "spirv-version: 1.3\n");
  assert_string_equal(wr_profile_print(arena, &again), text);
}
