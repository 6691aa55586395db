#include "core/judge/judge.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "tests/support/test.h"

WR_TEST(a_later_pass_is_not_blamed_for_a_new_layout) {
  if (!wr_strings_contain(wr_pass_flags_known(arena, &(wr_toolchain){0}), "--struct-packing"))
    skip();
  wr_case *packed = wr_test_case(arena, wr_test_shader_path(arena, "named_member"),
                                 "--struct-packing=Block:scalar --eliminate-dead-const");
  assert_false(wr_verdict_is_finding(wr_judge_case(arena, &(wr_judge){0}, packed)));
}
