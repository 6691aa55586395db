#include "triage/reproduction.h"

#include "tests/support/test.h"

static wr_finding finding_of(wr_arena *arena, const char *passes) {
  const char *path = wr_test_source_path(arena, "tests/shaders/unroll_header_store.spvasm");
  wr_case *test_case = wr_test_case(arena, path, passes);
  return (wr_finding){.reduced = test_case,
                      .verdict = wr_judge_safely(arena, &(wr_worker_settings){0}, test_case)};
}

static const char *commands_of(wr_arena *arena, const wr_finding *finding) {
  wr_reproduction reproduction = wr_reproduction_plan(arena, &(wr_worker_settings){0}, finding);
  wr_text text = {.arena = arena};
  WR_FOREACH(step, &reproduction.steps)
    wr_text_format(&text, "%s # %s\n", wr_strings_join(arena, step->arguments, " "), step->remark);
  return wr_text_string(&text);
}

WR_TEST(the_commands_end_with_the_guilty_pass) {
  wr_finding finding = finding_of(arena, "--loop-unroll --strip-debug");
  assert_contains(commands_of(arena, &finding),
                  "spirv-opt --target-env=vulkan1.1 --loop-unroll shader.spv -o optimized.spv");
}
