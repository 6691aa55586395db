#include "fuzzers/harness/pass_shares.h"

#include "core/tools/passes/passes.h"

enum { CASES_ASSUMED_GOOD = 20, LOWEST_WEIGHT = 16 };

struct wr_pass_spending {
  uint64_t cases, on_failures;
};

wr_pass_shares wr_pass_shares_create(wr_arena *arena) {
  wr_pass_shares shares = {WR_NEW_ARRAY(arena, uint8_t, wr_pass_count),
                           WR_NEW_ARRAY(arena, struct wr_pass_spending, wr_pass_count)};
  memset(shares.weights, UINT8_MAX, wr_pass_count);
  return shares;
}

static void spend(wr_pass_shares shares, const char *flag, unsigned cases, unsigned on_failures) {
  const wr_pass *pass = wr_pass_find(flag);
  if (!pass) return;
  struct wr_pass_spending *own = &shares.spending[pass - wr_passes];
  own->cases += cases;
  own->on_failures += on_failures;
  uint64_t useful = own->cases + CASES_ASSUMED_GOOD;
  shares.weights[pass - wr_passes] =
      (uint8_t)WR_MAX(UINT8_MAX * useful / (useful + own->on_failures), LOWEST_WEIGHT);
}

void wr_pass_shares_count_case(wr_pass_shares shares, const wr_case *test_case) {
  for (size_t i = 0; i < test_case->n_passes; i++) spend(shares, test_case->passes[i], 1, 0);
}

void wr_pass_shares_charge(wr_pass_shares shares, const char *flag, unsigned cost) {
  spend(shares, flag, 0, cost);
}
