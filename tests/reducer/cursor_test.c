#include "reducer/cursor.h"

#include "core/base/random.h"
#include "tests/support/test.h"

enum { PLACES = 1024 };

// Searches a list in which a cut fails when it takes a needed place. Returns how many tests it
// took.
static size_t search(bool *needed, size_t *count) {
  size_t tests = 0;
  for (wr_cursor cursor = wr_cursor_start(true, false); cursor.position < *count; tests++) {
    size_t taken = WR_MIN(cursor.chunk, *count - cursor.position);
    bool *first = needed + cursor.position;
    if (memchr(first, true, taken)) {
      cursor = wr_cursor_after_failure(cursor, taken);
      continue;
    }
    *count -= taken;
    memmove(first, first + taken, *count - cursor.position);
    cursor = wr_cursor_after_success(cursor, taken);
  }
  return tests;
}

WR_TEST(keeps_exactly_the_needed_places_in_few_tests) {
  wr_random random = wr_random_from_seed(1);
  for (size_t wanted = 1; wanted <= 16; wanted *= 2) {
    bool needed[PLACES] = {0};
    for (size_t i = 0; i < wanted; i++)
      needed[i * (PLACES / wanted) + wr_random_below(&random, PLACES / wanted)] = true;
    size_t count = PLACES;
    assert_in_range(search(needed, &count), 1, 30 * wanted);
    assert_int_equal(count, wanted);
    assert_null(memchr(needed, false, count));
  }
}

WR_TEST(costs_one_test_a_place_when_all_are_needed) {
  bool needed[PLACES];
  memset(needed, true, sizeof needed);
  size_t count = PLACES;
  assert_in_range(search(needed, &count), PLACES, PLACES + 11);
}

WR_TEST(costs_one_test_when_none_is_needed) {
  bool needed[PLACES] = {0};
  size_t count = PLACES;
  assert_int_equal(search(needed, &count), 1);
}
