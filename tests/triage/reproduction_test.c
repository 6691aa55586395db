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

WR_TEST(a_validator_that_crashes_on_the_output_is_given_the_output) {
  wr_finding finding = finding_of(arena, "--loop-unroll");
  finding.verdict->kind = WR_KIND(CRASH);
  finding.verdict->culprit = "spirv-val";
  assert_contains(commands_of(arena, &finding),
                  "-o optimized.spv # \nspirv-val --target-env vulkan1.1 optimized.spv # crashes");
  finding.verdict->n_passes = 0;
  assert_contains(commands_of(arena, &finding), "vulkan1.1 shader.spv # crashes");
}

WR_TEST(a_validator_that_crashes_while_linking_is_given_every_module) {
  wr_finding finding = finding_of(arena, "--loop-unroll");
  finding.reduced->task = WR_TASK(LINK);
  wr_case_attach(arena, finding.reduced, "other", wr_case_shader(finding.reduced));
  finding.verdict = wr_verdict_create_finding(arena, WR_KIND(CRASH), "spirv-val", "", "");
  assert_contains(commands_of(arena, &finding), "spirv-val --target-env vulkan1.1 linked1.spv");
}
