#include "mutators/mutate.h"

#include "tests/support/test.h"

static wr_bytes grow_family(wr_arena *arena, wr_task task, wr_language language, uint64_t seed) {
  wr_random random = wr_random_from_seed(seed);
  wr_mutation_settings settings = {.size_limit = 12000};
  const wr_case *donor = wr_generate_case(arena, &random, &settings, task, language);
  const wr_case *parent = wr_generate_case(arena, &random, &settings, task, language);
  unsigned changes = 0;
  for (int step = 0; step < 40; step++) {
    wr_bytes before = wr_case_encode(arena, parent);
    const wr_case *child = step % 5 ? wr_mutate_case(arena, &random, &settings, parent)
                                    : wr_cross_cases(arena, &random, &settings, parent, donor);
    wr_bytes after = wr_case_encode(arena, child);
    assert_true(wr_bytes_equal(before, wr_case_encode(arena, parent)));
    assert_true(child->task == task && child->language == language);
    assert_true(after.size <= WR_MAX(settings.size_limit, before.size));
    assert_non_null(wr_case_decode(arena, after, NULL));
    changes += !wr_bytes_equal(before, after);
    parent = child;
  }
  assert_true(changes >= 20);
  return wr_case_encode(arena, parent);
}

WR_TEST(every_task_breeds_within_the_size_limit_and_by_the_seed) {
  for (wr_task task = WR_TASK(OPTIMIZE); task <= WR_TASK(PARSE_FLAGS); task++) {
    wr_language language =
        task == WR_TASK(ASSEMBLE) ? WR_LANGUAGE(SPIRV_ASSEMBLY) : WR_LANGUAGE(SPIRV);
    wr_bytes first = grow_family(arena, task, language, 1);
    assert_true(wr_bytes_equal(first, grow_family(arena, task, language, 1)));
    assert_false(wr_bytes_equal(first, grow_family(arena, task, language, 2)));
  }
}

WR_TEST(an_empty_case_of_any_task_can_be_mutated) {
  wr_random random = wr_random_from_seed(1);
  wr_mutation_settings settings = {0};
  for (int round = 0; round < 700; round++) {
    wr_case *empty = wr_case_create(arena);
    empty->task = (wr_task)(round % 7);
    assert_int_equal(wr_mutate_case(arena, &random, &settings, empty)->task, empty->task);
    assert_int_equal(wr_cross_cases(arena, &random, &settings, empty, empty)->task, empty->task);
  }
}
