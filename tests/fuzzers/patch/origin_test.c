#include "fuzzers/patch/origin.h"

#include "tests/support/fake.h"

static wr_origin origin_of(wr_arena *arena, const char *old_bugs, const char *new_bugs,
                           const char *opcodes, const char *passes) {
  wr_worker_settings patched = wr_fake_worker(new_bugs), earlier = wr_fake_worker(old_bugs);
  wr_case *test_case = wr_fake_case(arena, opcodes, passes);
  const wr_verdict *verdict = wr_judge_safely(arena, &patched, test_case);
  assert_true(wr_verdict_is_finding(verdict));
  wr_worker *baseline = wr_worker_create(&earlier);
  wr_origin origin = wr_origin_find(arena, baseline, test_case, verdict);
  wr_worker_destroy(baseline);
  return origin;
}

WR_TEST(the_case_decides_and_not_the_key) {
  const char *old = "--ccp miscompiles OpIMul";
  const char *both = "--ccp miscompiles OpIMul; --ccp miscompiles OpIAdd";
  assert_int_equal(origin_of(arena, old, both, "OpIMul", "--ccp"), WR_ORIGIN_BASELINE);
  assert_int_equal(origin_of(arena, old, both, "OpIAdd", "--ccp"), WR_ORIGIN_PATCH);
  assert_int_equal(origin_of(arena, old, both, "OpIAdd OpIMul", "--ccp"), WR_ORIGIN_UNSURE);
}

WR_TEST(an_old_bug_that_the_patch_only_uncovers_is_old_unless_a_recipe_fails) {
  const char *old = "--ccp crashes; --code-sink miscompiles", *fixed = "--code-sink miscompiles";
  assert_int_equal(origin_of(arena, old, fixed, "OpIMul", "--ccp --code-sink"), WR_ORIGIN_BASELINE);
  assert_int_equal(origin_of(arena, old, fixed, "OpIMul", "-O"), WR_ORIGIN_PATCH);
}
