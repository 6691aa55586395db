#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/random.h"
#include "tests/support/test.h"

WR_TEST(a_map_keeps_every_key_as_it_grows) {
  wr_map map = {0};
  assert_null(wr_map_find(&map, 0));
  for (uint64_t key = 0; key < 5000; key++) wr_map_insert(arena, &map, key << 32)->number = key + 1;
  for (uint64_t key = 0; key < 5000; key++)
    assert_int_equal(wr_map_find(&map, key << 32)->number, key + 1);
  assert_null(wr_map_find(&map, 7));
}

WR_TEST(growing_a_view_leaves_what_it_viewed_alone) {
  uint32_t original[] = {1, 2, 3};
  wr_words words = {original, 2, 0};
  WR_PUSH(arena, &words, 9);
  WR_INSERT_AT(arena, &words, 0, 8);
  WR_REMOVE_AT(&words, 1);
  assert_true(wr_words_equal(words, WR_WORDS(8, 2, 9)));
  assert_int_equal(original[2], 3);
}

WR_TEST(a_hash_depends_on_every_byte_and_on_the_length) {
  assert_int_not_equal(wr_hash_string("crash | --ccp | A"), wr_hash_string("crash | --ccp | B"));
  assert_int_not_equal(wr_hash_bytes((wr_bytes){(const uint8_t *)"a", 1}),
                       wr_hash_bytes((wr_bytes){(const uint8_t *)"a", 2}));
}

WR_TEST(one_changed_byte_of_a_script_changes_one_choice) {
  wr_random first = wr_random_from_bytes(wr_string_as_bytes("abcdef"));
  wr_random second = wr_random_from_bytes(wr_string_as_bytes("abXdef"));
  for (int i = 0; i < 20; i++)
    assert_int_equal(wr_random_bits(&first) != wr_random_bits(&second), i == 2);
}

WR_TEST(choices_cover_their_range_and_follow_their_weights) {
  wr_random random = wr_random_from_seed(1);
  const uint32_t weights[] = {1, 0, 3};
  unsigned picks[3] = {0}, values[5] = {0};
  for (int i = 0; i < 4000; i++) {
    picks[wr_random_weighted(&random, weights, 3)]++;
    values[wr_random_between(&random, -2, 2) + 2]++;
  }
  assert_int_equal(picks[1], 0);
  assert_in_range(picks[2], 2850, 3150);
  for (int i = 0; i < 5; i++) assert_in_range(values[i], 700, 900);
}
