// The table of passes against the linked optimiser.
#include "core/tools/passes/passes.h"

#include "core/tools/toolchain.h"
#include "tests/support/test.h"

// A recipe is judged without a contract, and may decline what its passes may.
WR_TEST(every_pass_of_a_recipe_is_marked_and_has_no_clause) {
  for (const wr_pass *recipe = wr_passes; recipe < wr_passes + wr_pass_count; recipe++) {
    if (!(recipe->traits & WR_PASS_RECIPE)) continue;
    wr_strings flags = wr_optimizer.split(arena, &(wr_toolchain){0}, recipe->flag);
    assert_true(flags.count > 15);
    WR_FOREACH(flag, &flags) {
      if (!(wr_pass_find(*flag)->recipes & recipe->recipes))
        fail_msg("%s is in %s, but the table does not say so", *flag, recipe->flag);
      assert_int_equal(wr_pass_clauses(*flag), 0);
    }
  }
}

WR_TEST(only_a_stated_limit_excuses_a_failure) {
  const char *splitting = "--descriptor-scalar-replacement";
  assert_non_null(wr_pass_broken_precondition(
      splitting, "Variable cannot be replaced: invalid index\n  %9 = OpAccessChain %8 %7 %6"));
  assert_null(wr_pass_broken_precondition(
      splitting, "Variable cannot be replaced: invalid instruction\n  OpEntryPoint Vertex %1"));
  assert_non_null(wr_pass_broken_precondition("--convert-to-sampled-image=0:1", ""));
  assert_null(wr_pass_broken_precondition("--convert-to-sampled-image=0:1", "something else"));
  assert_null(wr_pass_broken_precondition("-O", ""));
  assert_non_null(wr_pass_broken_precondition("-O", "Run dead branch elimination before merge"));
}
