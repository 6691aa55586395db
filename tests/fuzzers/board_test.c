#include "fuzzers/harness/board.h"

#include "core/tools/passes/passes.h"
#include "tests/support/test.h"

static uint8_t weight_after(wr_board *board, const char *flag, wr_kind failure) {
  for (int run = 0; run < 1000; run++)
    wr_board_count_pass(board, flag, true, run % 100 ? WR_KIND(NONE) : failure);
  return board->pass_weights[wr_pass_find(flag) - wr_passes];
}

WR_TEST(a_pass_that_hangs_loses_more_weight_than_one_that_crashes_as_often) {
  wr_board *board = wr_board_open(wr_test_scratch_path(arena, "board"), NULL);
  assert_int_equal(weight_after(board, "--ccp", WR_KIND(NONE)), UINT8_MAX);
  uint8_t crashing = weight_after(board, "--loop-unroll", WR_KIND(CRASH));
  assert_in_range(crashing, 1, UINT8_MAX - 1);
  assert_in_range(weight_after(board, "--loop-fusion=1", WR_KIND(HANG)), 1, crashing / 2);
  wr_board_close(board);
}

WR_TEST(the_median_size_is_rounded_down_to_a_step) {
  wr_board *board = wr_board_open(wr_test_scratch_path(arena, "board"), NULL);
  assert_int_equal(wr_board_median_words(board), 0);
  static const size_t sizes[] = {30, 1000000, 503, 100, 900};
  for (size_t i = 0; i < WR_COUNT_OF(sizes); i++) wr_board_count_module(board, sizes[i]);
  assert_int_equal(wr_board_median_words(board), 496);
  wr_board_close(board);
}
