#include "triage/reach/reach.h"

#include "core/case/message.h"
#include "core/spirv/module.h"
#include "tests/support/fake.h"
#include "triage/reach/exposure.h"
#include "triage/reduction.h"

static const wr_assessment *reach_of(wr_arena *arena, wr_worker_settings tested,
                                     const wr_case *test_case) {
  const wr_verdict *verdict = wr_judge_safely(arena, &tested, test_case);
  assert_true(wr_verdict_is_finding(verdict));
  wr_assessment *assessment = wr_history_create(arena)->assessment;
  wr_reach_find(arena, &tested, wr_finding_create(arena, &tested, test_case, test_case, verdict),
                assessment);
  return assessment;
}

WR_TEST(a_bug_reaches_the_recipes_that_show_it_and_not_those_that_show_another) {
  const wr_assessment *found =
      reach_of(arena, wr_fake_worker("--ccp miscompiles"), wr_fake_case(arena, "OpIMul", "--ccp"));
  assert_string_equal(wr_strings_join(arena, WR_FIELD_STRINGS(found, reach), " "),
                      "-O -Os --legalize-hlsl");
  assert_string_equal(found->recipe_case->passes[0], "-O");
  if (wr_process_find_program(arena, "spirv-cross"))
    assert_int_equal(found->source_case->language, WR_LANGUAGE(GLSL));
  found = reach_of(arena, wr_fake_worker("--vector-dce crashes;--ccp asserts"),
                   wr_fake_case(arena, "OpIMul", "--vector-dce"));
  assert_int_equal(found->n_reach, 0);
  assert_null(found->recipe_case);
}

WR_TEST(a_bug_that_an_edit_plants_in_a_loop_gives_no_reach) {
  const char *path = wr_test_source_path(arena, "tests/triage/reach/partly_unrolled.spvasm");
  const wr_case *test_case = wr_test_case(arena, path, "--loop-unroll-partial=2");
  assert_int_equal(reach_of(arena, (wr_worker_settings){0}, test_case)->n_reach, 0);
}

WR_TEST(dead_code_that_a_recipe_removes_is_kept_alive) {
  wr_case *dead = wr_fake_case(arena, "OpIMul", "--eliminate-dead-code-aggressive");
  wr_module *module = wr_module_parse(arena, wr_case_words(dead), NULL);
  wr_instruction_remove(wr_module_find(module, SpvOpStore));
  wr_case_set_words(dead, wr_module_write(arena, module));
  const wr_case *cases[] = {dead, wr_expose(arena, dead, (wr_exposure){WR_STORE_UNUSED}),
                            wr_expose(arena, dead, (wr_exposure){.names_extension = true})};
  for (size_t i = 0; i < WR_COUNT_OF(cases); i++) {
    wr_tool_request request = wr_case_tool_request(cases[i], &wr_optimizer);
    request.passes = wr_case_passes(dead);
    wr_words optimized = wr_toolchain_run(arena, &(wr_toolchain){0}, &request).module;
    assert_int_equal(strstr(wr_test_disassemble(arena, optimized), "OpIMul") != NULL, i > 0);
  }
}

WR_TEST(a_shader_that_fails_under_a_recipe_has_that_reach_whatever_reduction_leaves) {
  // The inner loop's phi is found to be trivial only after k++ has replaced it.
  const char *path = wr_test_source_path(arena, "tests/triage/reach/inner_loop.comp");
  wr_process_result result =
      WR_RUN_WRINGER("triage", path, "--passes", "-O", "--out", "out", "--prove-effort", "0");
  assert_exit(result, 1);
  assert_contains(result.output, "--ssa-rewrite");
  assert_contains(result.output, "under -O");
}

WR_TEST(every_exposure_of_a_shader_with_a_loop_is_valid) {
  const wr_case *loop = wr_test_case(arena, wr_test_shader_path(arena, "unroll_header_store"), "");
  for (wr_constant_origin origin = WR_FROM_VARIABLE; origin <= WR_FROM_BUFFER; origin++) {
    const wr_case *exposed = wr_expose(arena, loop, (wr_exposure){WR_STORE_ALL, origin, origin});
    assert_true(exposed->shader.len > loop->shader.len);
    assert_null(wr_test_validate(arena, wr_case_words(exposed), exposed->target_env));
  }
}
