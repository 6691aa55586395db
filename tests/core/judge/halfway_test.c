#include "core/judge/judge.h"
#include "core/tools/options.h"
#include "tests/support/test.h"

static wr_case *loose_case(wr_arena *arena, const char *passes) {
  wr_case *made = wr_test_case(arena, wr_test_shader_path(arena, "loose_argument"), passes);
  wr_case_add_option(arena, made, WR_BEFORE_LEGALIZATION);
  return made;
}

static wr_verdict *stepwise(wr_arena *arena, const char *passes) {
  return wr_judge_case(arena, &(wr_judge){.stepwise = true}, loose_case(arena, passes));
}

WR_TEST(the_inliner_is_not_blamed_for_what_a_later_pass_repairs) {
  assert_int_equal(stepwise(arena, "--legalize-hlsl")->outcome, WR_OUTCOME(OK));
  assert_int_equal(stepwise(arena, "--inline-entry-points-exhaustive --fix-storage-class")->outcome,
                   WR_OUTCOME(OK));
}

WR_TEST(no_other_pass_is_held_to_an_unrepaired_module) {
  wr_strings lists = WR_STRINGS("-O", "--inline-entry-points-exhaustive",
                                "--inline-entry-points-exhaustive --ccp --fix-storage-class");
  WR_FOREACH(passes, &lists)
    assert_int_equal(stepwise(arena, *passes)->doubt, WR_DOUBT(NOT_LEGALIZED));
}

WR_TEST(a_change_behind_a_loose_pointer_is_a_miscompile) {
  const char *text = wr_test_read_text(arena, wr_test_shader_path(arena, "loose_argument"));
  wr_words other =
      wr_test_assemble(arena, wr_test_replace(arena, text, "%parameter %one", "%parameter %zero"));
  assert_int_equal(wr_verdict_kind(wr_test_judge_pair(arena, loose_case(arena, ""), other)),
                   WR_KIND(MISCOMPILE));
}

WR_TEST(no_pass_is_blamed_for_a_choice_of_pointers_that_the_input_made) {
  wr_case *made =
      wr_test_case(arena, wr_test_shader_path(arena, "either_pointer"), "--ssa-rewrite");
  wr_case_add_option(arena, made, WR_BEFORE_LEGALIZATION);
  assert_int_equal(wr_judge_case(arena, &(wr_judge){0}, made)->doubt, WR_DOUBT(NOT_LEGALIZED));
}

WR_TEST(a_pass_outside_legalisation_is_not_held_to_a_stored_image) {
  wr_case *made = wr_test_case(arena, wr_test_shader_path(arena, "stored_image"),
                               "--convert-to-sampled-image=0:3");
  wr_case_add_option(arena, made, WR_BEFORE_LEGALIZATION);
  assert_int_equal(wr_judge_case(arena, &(wr_judge){0}, made)->doubt, WR_DOUBT(NOT_LEGALIZED));
}

WR_TEST(no_pass_is_blamed_for_a_parameter_that_matched_only_loosely) {
  wr_case *made =
      wr_test_case(arena, wr_test_shader_path(arena, "loose_struct"), "--eliminate-dead-members");
  wr_case_add_option(arena, made, WR_BEFORE_LEGALIZATION);
  assert_int_equal(wr_judge_case(arena, &(wr_judge){0}, made)->doubt, WR_DOUBT(NOT_LEGALIZED));
}
