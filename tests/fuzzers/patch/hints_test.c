#include "fuzzers/patch/hints.h"

#include "tests/support/test.h"

WR_TEST(the_changed_function_and_the_removed_lines_give_hints_and_its_neighbour_does_not) {
  wr_text source = {.arena = arena};
  wr_text_append(&source, "case spv::Op::OpAtomicLoad:\n}");
  for (int i = 0; i < 50; i++) wr_text_append(&source, "\n");
  wr_text_append(&source, "if (opcode == spv::Op::OpImageRead)\n");
  wr_test_write(arena, "a.cpp", wr_string_as_bytes(wr_text_string(&source)));
  wr_patch patch = {wr_test_scratch_path(arena, ".")};
  assert_true(wr_diff_parse(arena, "+++ b/a.cpp\n@@ -50 +49,0 @@\n-spv::Decoration::Volatile\n",
                            &patch.library, NULL));
  wr_hints hints = wr_hints_of_patch(arena, &patch);
  assert_string_equal(wr_strings_join(arena, hints.operations, ""), "Volatile OpImageRead ");
  assert_true(hints.features & WR_FEATURE(IMAGES) && hints.features & WR_FEATURE(VOLATILE));
  assert_false(hints.features & WR_FEATURE(ATOMICS));
}
