#include "core/oracle/signature.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/oracle/fault.h"
#include "tests/support/test.h"

static const wr_worker_settings LINKED = {0};

static wr_case *load(wr_arena *arena, const char *name, const char *passes) {
  const char *path = wr_arena_format(arena, "tests/shaders/%s.spvasm", name);
  return wr_test_case(arena, wr_test_source_path(arena, path), passes);
}

static const char *trace(wr_arena *arena, const char *name, const char *passes) {
  const wr_case *test_case = load(arena, name, passes);
  return wr_signature_trace(arena, &LINKED, test_case, wr_judge_safely(arena, &LINKED, test_case));
}

WR_TEST(a_loop_is_marked_by_its_form_whatever_ran_before) {
  assert_string_equal(trace(arena, "unroll_header_store", "--compact-ids --loop-unroll"),
                      "miscompile | --loop-unroll | work-before-test");
}

WR_TEST(a_wrong_fold_is_marked_by_the_operation_and_not_by_its_user) {
  const char *signature = trace(arena, "add_zero_signedness", "--simplify-instructions");
  assert_string_equal(strrchr(signature, '|'), "| OpIAdd");
}

WR_TEST(the_guesses_hold_the_signature) {
  const wr_case *test_case = load(arena, "add_zero_signedness", "--simplify-instructions");
  const wr_verdict *verdict = wr_judge_safely(arena, &LINKED, test_case);
  wr_strings guesses = wr_signature_guesses(arena, verdict);
  assert_true(wr_strings_contain(guesses, wr_signature_of(arena, test_case, verdict)));
  assert_false(wr_strings_contain(guesses, verdict->key));
}

WR_TEST(a_complaint_about_no_type_may_be_stored_without_marks) {
  wr_verdict *verdict = wr_verdict_create_finding(arena, WR_KIND(INVALID_OUTPUT), "--ccp",
                                                  "ID # has not been defined", "");
  const wr_case *test_case = load(arena, "add_zero_signedness", "--ccp");
  verdict->before = verdict->after = test_case->shader;
  assert_true(wr_strings_contain(wr_signature_guesses(arena, verdict),
                                 wr_signature_of(arena, test_case, verdict)));
}

WR_TEST(only_a_stored_finding_with_its_marks_explains_a_failure) {
  const wr_verdict *verdict =
      wr_judge_safely(arena, &LINKED, load(arena, "unroll_header_store", "--loop-unroll"));
  const char *folder = wr_test_scratch_path(arena, "out");
  const char *signatures[] = {"miscompile | --loop-unroll | inclusive-bound",
                              "miscompile | --loop-unroll-partial | work-before-test"};
  for (size_t i = 0; i < WR_COUNT_OF(signatures); i++) {
    assert_false(wr_fault_may_be_stored(folder, verdict));
    assert_true(wr_folder_create(
        wr_arena_format(arena, "%s/findings/%s", folder, wr_fault_id(arena, signatures[i])), NULL));
  }
  assert_true(wr_fault_may_be_stored(folder, verdict));
}

WR_TEST(a_failure_that_needs_an_earlier_pass_in_its_run_names_that_pass) {
  const wr_case *test_case =
      load(arena, "opaque_argument", "--inline-entry-points-opaque --eliminate-local-single-store");
  const wr_verdict *verdict = wr_judge_safely(arena, &LINKED, test_case);
  if (!wr_verdict_is_finding(verdict)) skip(); // Fixed by 2026.4.
  assert_contains(wr_signature_trace(arena, &LINKED, test_case, verdict),
                  "| after --inline-entry-points-opaque");
}
