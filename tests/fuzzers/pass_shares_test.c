#include "fuzzers/harness/pass_shares.h"

#include "core/tools/passes/passes.h"
#include "tests/support/test.h"

static unsigned weight_of(wr_pass_shares shares, const char *flag) {
  return shares.weights[wr_pass_find(flag) - wr_passes];
}

WR_TEST(a_pass_is_drawn_less_for_its_failures_but_never_dropped_and_recovers) {
  wr_pass_shares shares = wr_pass_shares_create(arena);
  wr_pass_shares_charge(shares, "--loop-fission=2", 1000000);
  unsigned lowest = weight_of(shares, "--loop-fission");
  assert_in_range(lowest, 1, UINT8_MAX / 10);

  wr_pass_shares_charge(shares, "--ccp", 100);
  assert_in_range(weight_of(shares, "--ccp"), lowest + 1, UINT8_MAX / 4);
  wr_case *test_case = wr_case_create(arena);
  wr_strings passes = WR_STRINGS("--ccp", "--code-sink");
  wr_case_set_passes(test_case, passes);
  for (int i = 0; i < 1000; i++) wr_pass_shares_count_case(shares, test_case);
  assert_in_range(weight_of(shares, "--ccp"), UINT8_MAX * 9 / 10, UINT8_MAX - 1);
  assert_int_equal(weight_of(shares, "--code-sink"), UINT8_MAX);
}
