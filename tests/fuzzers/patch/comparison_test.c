#include "fuzzers/patch/comparison.h"

#include "tests/support/fake.h"

static wr_comparer *comparer_of(wr_arena *arena, const char *old_bugs, const char *new_bugs) {
  wr_worker_settings tested = {wr_fake_toolchain(arena, "new", new_bugs)};
  static wr_arena lasting; // A comparer lasts as long as the process.
  return wr_comparer_create(&lasting, &tested, wr_fake_toolchain(arena, "old", old_bugs), NULL);
}

#define COMPARE(opcodes) wr_comparer_run(comparer, wr_fake_case(arena, opcodes, "--ccp"))

WR_TEST(differences_are_told_apart_by_the_opcodes_that_they_concern) {
  wr_comparer *comparer = comparer_of(arena, "", "--ccp miscompiles; --ccp miscompiles OpUMod");
  assert_false(COMPARE("OpIAdd").differs);
  wr_comparison product = COMPARE("OpIMul");
  assert_true(product.differs && !product.wavers);
  assert_true(product.kind == COMPARE("OpIAdd OpIMul").kind);
  assert_true(product.kind != COMPARE("OpUMod").kind);
}

WR_TEST(a_baseline_that_differs_from_itself_is_noticed) {
  wr_comparer *comparer = comparer_of(arena, "--ccp wavers", "--ccp wavers");
  assert_true(COMPARE("OpIMul").wavers);
}
