#include <math.h>

#include "tests/core/interpreter/running.h"

static wr_run *run_quad(wr_arena *arena, uint32_t index, int32_t scale) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(LOCATION), 0, WR_WORDS(bits_of(0.5), bits_of(0.25)));
  add_words(arena, input, WR_RESOURCE(BUILT_IN), SpvBuiltInFragCoord, WR_WORDS(bits_of(3.5)));
  input->quad_index = index;
  input->quad_scale = scale;
  return run_ok(arena, load(arena, "quads.frag"), input, NULL);
}

static void assert_exactly(wr_scalar actual, double expected) {
  assert_true(wr_scalar_error(actual, 32) == 0 && wr_float_decode(actual.bits, 32) == expected);
}

static wr_comparison compare(const wr_run *run, uint32_t location, uint32_t first,
                             uint32_t second) {
  return wr_scalar_compare(LOCATION(&run->outputs, location, first),
                           LOCATION(&run->outputs, location, second), 32);
}

WR_TEST(a_derivative_is_a_difference_across_the_quad) {
  for (uint32_t index = 0; index < 4; index++) {
    wr_run *run = run_quad(arena, index, 0);
    assert_exactly(LOCATION(&run->outputs, 0, 0), 0);
    assert_exactly(LOCATION(&run->outputs, 0, 1), 1);
    assert_exactly(LOCATION(&run->outputs, 2, 2), 2);
    assert_exactly(LOCATION(&run->outputs, 3, 0), 5.0 / 512);
  }
}

WR_TEST(a_fine_derivative_may_replace_a_coarse_one_but_not_the_reverse) {
  wr_run *run = run_quad(arena, 3, 0);
  assert_int_equal(compare(run, 0, 3, 2), WR_COMPARISON_AGREES);
  assert_int_equal(compare(run, 0, 2, 3), WR_COMPARISON_UNCERTAIN);
}

WR_TEST(a_sample_depends_on_its_place_and_level_however_they_are_given) {
  wr_run *run = run_quad(arena, 0, 0);
  assert_true(wr_scalar_error(LOCATION(&run->outputs, 1, 0), 32) < 1e-5);
  assert_int_equal(compare(run, 1, 0, 1), WR_COMPARISON_AGREES);
  assert_int_equal(compare(run, 1, 0, 2), WR_COMPARISON_AGREES);
  assert_int_equal(compare(run, 1, 0, 3), WR_COMPARISON_DIFFERS);
  assert_int_equal(compare(run, 4, 0, 1), WR_COMPARISON_AGREES);
}

WR_TEST(helpers_lend_their_values_and_leave_no_trace) {
  wr_run *run = run_quad(arena, 0, 0);
  assert_known(word_at(run, 0, 1, 0), 1);
  assert_int_equal(run->effects.count, 1);
  assert_exactly(LOCATION(&run->outputs, 2, 0), 1);
  assert_exactly(LOCATION(&run->outputs, 2, 1), 1);
}

WR_TEST(divergence_and_a_kill_undefine_a_derivative_and_demotion_does_not) {
  wr_run *run = run_quad(arena, 0, WR_WIDE_QUAD_SCALE);
  assert_false(run->discarded);
  assert_true(wr_scalar_is_undefined(LOCATION(&run->outputs, 3, 0)));
  assert_exactly(LOCATION(&run->outputs, 3, 1), 80);
  assert_true(wr_scalar_is_undefined(LOCATION(&run->outputs, 3, 2)));
}

WR_TEST(a_helper_that_fails_spoils_only_the_derivatives) {
  wr_run *run = run_ok(arena, load(arena, "failing_helper.frag"), NULL, NULL);
  assert_false(run->out_of_bounds);
  assert_exactly(LOCATION(&run->outputs, 0, 0), 0);
  assert_true(wr_scalar_is_uncertain(LOCATION(&run->outputs, 0, 1)));
}

WR_TEST(a_sample_shows_that_its_coordinate_was_rounded_to_a_half) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(LOCATION), 0, WR_WORDS(bits_of(0.3), bits_of(0.7)));
  // Newer validators refuse a half coordinate.
  const char *text =
      wr_test_read_text(arena, wr_test_source_path(arena, FOLDER "stages/half_coordinate.spvasm"));
  wr_run *run = run_ok(arena, load_words(arena, wr_test_assemble(arena, text)), input, NULL);
  size_t differing = 0;
  for (uint32_t i = 0; i < 4; i++) {
    wr_scalar half = LOCATION(&run->outputs, 2, i);
    differing +=
        wr_scalar_compare(LOCATION(&run->outputs, 0, i), half, 32) == WR_COMPARISON_DIFFERS;
    assert_int_equal(wr_scalar_compare(LOCATION(&run->outputs, 1, i), half, 32),
                     WR_COMPARISON_AGREES);
  }
  assert_true(differing);
}

WR_TEST(a_quad_passes_a_barrier_of_any_scope) {
  const char *path = wr_test_source_path(arena, FOLDER "stages/wide_barrier.spvasm");
  wr_run *run = run_ok(arena, load_path(arena, path, "spv1.3"), NULL, NULL);
  assert_exactly(LOCATION(&run->outputs, 0), 0);
}
