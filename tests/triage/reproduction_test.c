#include "triage/reproduction.h"

#include "tests/support/fake.h"

WR_TEST(the_commands_end_with_the_guilty_pass) {
  wr_worker_settings tested = wr_fake_worker("--ccp miscompiles");
  const wr_case *test_case = wr_fake_case(arena, "OpIMul", "--ccp --strip-debug");
  wr_reproduction reproduction =
      wr_reproduction_plan(arena, &tested, test_case, wr_judge_safely(arena, &tested, test_case));
  wr_text text = {.arena = arena};
  WR_FOREACH(step, &reproduction.steps)
    wr_text_format(&text, "%s # %s\n", wr_strings_join(arena, step->arguments, " "), step->remark);
  assert_contains(wr_text_string(&text),
                  "spirv-opt --target-env=vulkan1.1 --ccp shader.spv -o optimized.spv");
}
