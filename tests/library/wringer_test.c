#include "library/wringer.h"

#include "tests/support/test.h"

static bool is_valid(wr_arena *arena, const uint8_t *module, size_t size, const char *target_env) {
  return !wr_test_validate(arena, wr_words_from_bytes(arena, (wr_bytes){module, size}), target_env);
}

WR_TEST(any_bytes_give_a_valid_module_and_always_the_same) {
  uint8_t *first = WR_NEW_ARRAY(arena, uint8_t, WRINGER_CAPACITY);
  uint8_t *second = WR_NEW_ARRAY(arena, uint8_t, WRINGER_CAPACITY);
  const uint8_t choices[] = "any bytes at all";
  for (wringer_kind kind = WRINGER_SPIRV; kind <= WRINGER_SPIRV_KERNEL; kind++) {
    for (size_t count = 0; count < 8; count++) {
      size_t size = wringer_generate(kind, choices, count, first, WRINGER_CAPACITY);
      assert_true(
          is_valid(arena, first, size, kind == WRINGER_SPIRV_KERNEL ? "spv1.6" : "vulkan1.3"));
      assert_int_equal(wringer_generate(kind, choices, count, second, WRINGER_CAPACITY), size);
      assert_memory_equal(first, second, size);
    }
  }
}

WR_TEST(mutants_differ_and_stay_valid_in_place_and_unaligned) {
  enum { ROUNDS = 60 };
  uint8_t *module = WR_NEW_ARRAY(arena, uint8_t, WRINGER_CAPACITY + 1) + 1;
  size_t valid = 0;
  for (uint64_t seed = 0; seed < ROUNDS; seed++) {
    size_t size =
        wringer_mutate(WRINGER_SPIRV, seed, (const uint8_t *)"\n", 1, module, WRINGER_CAPACITY);
    wr_bytes before = {wr_arena_copy(arena, module, size), size};
    size = seed % 4 ? wringer_mutate(WRINGER_SPIRV, seed, module, size, module, WRINGER_CAPACITY)
                    : wringer_cross(WRINGER_SPIRV, seed, module, size, before.data, before.size,
                                    module, WRINGER_CAPACITY);
    assert_false(wr_bytes_equal(before, (wr_bytes){module, size}));
    valid += is_valid(arena, module, size, "vulkan1.3");
  }
  assert_in_range(valid, ROUNDS * 9 / 10, ROUNDS);
}

WR_TEST(hlsl_is_text) {
  char *text = WR_NEW_ARRAY(arena, char, WRINGER_CAPACITY + 1);
  size_t size = wringer_generate(WRINGER_HLSL, NULL, 0, text, WRINGER_CAPACITY);
  assert_int_equal(strlen(text), size);
  assert_contains(text, "main(");
}

WR_TEST(nothing_is_written_where_nothing_fits) {
  uint8_t output[16] = {0};
  assert_int_equal(wringer_generate(WRINGER_SPIRV, NULL, 0, output, sizeof output), 0);
  assert_memory_equal(output, (uint8_t[16]){0}, sizeof output);
}
