// Which cases are together and which are apart. How the evidence is spelled is nobody's business.
#include "triage/causes/signature.h"

#include "core/base/file.h"
#include "tests/support/fake.h"
#include "triage/causes/cause.h"

typedef struct {
  const char *bugs, *passes;
  const char *old, *new; // A change to tests/shaders/double.spvasm.
} failure;

static wr_case *case_of(wr_arena *arena, failure sample) {
  const char *text = wr_test_read_text(arena, wr_test_shader_path(arena, "double"));
  if (sample.old) text = wr_test_replace(arena, text, sample.old, sample.new);
  return wr_test_case(arena, wr_test_write(arena, "a.spvasm", wr_string_as_bytes(text)),
                      sample.passes);
}

static const wr_verdict *verdict_of(wr_arena *arena, failure sample) {
  wr_worker_settings tested = wr_fake_worker(sample.bugs);
  const wr_verdict *verdict = wr_judge_safely(arena, &tested, case_of(arena, sample));
  assert_true(wr_verdict_is_finding(verdict));
  return verdict;
}

static const char *id_of(wr_arena *arena, failure sample) {
  wr_worker_settings tested = wr_fake_worker(sample.bugs);
  return wr_cause_id(
      arena, wr_signature_find(arena, &tested, case_of(arena, sample), verdict_of(arena, sample)));
}

#define assert_together(first, second) \
  assert_string_equal(id_of(arena, first), id_of(arena, second))
#define assert_apart(first, second) \
  assert_string_not_equal(id_of(arena, first), id_of(arena, second))

static const failure PRODUCT = {"--ccp miscompiles OpIMul", "--ccp"};
static const failure SUM = {"--ccp miscompiles OpIAdd", "--ccp", "OpIMul", "OpIAdd"};

WR_TEST(one_wrong_operation_is_one_cause_whatever_surrounds_it) {
  assert_together(PRODUCT, ((failure){PRODUCT.bugs, "--strip-debug --ccp --merge-blocks"}));
  assert_together(PRODUCT, ((failure){PRODUCT.bugs, "--ccp", "%x %two", "%two %x"}));
}

WR_TEST(two_wrong_operations_in_one_pass_are_apart) { assert_apart(PRODUCT, SUM); }

WR_TEST(passes_are_together_only_where_they_share_code) {
  assert_together(PRODUCT, ((failure){"--simplify-instructions miscompiles OpIMul",
                                      "--simplify-instructions"}));
  assert_apart(PRODUCT, ((failure){"--merge-blocks miscompiles OpIMul", "--merge-blocks"}));
}

WR_TEST(a_crash_is_one_cause_whichever_pass_gets_to_its_place) {
  failure crash = {"--ccp crashes", "--ccp"};
  assert_together(crash, ((failure){"--merge-blocks crashes", "--merge-blocks"}));
  assert_apart(crash, ((failure){"--ccp asserts", "--ccp"}));
}

WR_TEST(all_that_needs_one_earlier_pass_in_its_run_is_together) {
  failure stale = {"--ccp crashes after --code-sink", "--code-sink --ccp"};
  assert_together(
      stale, ((failure){"--merge-blocks breaks after --code-sink", "--code-sink --merge-blocks"}));
  assert_apart(stale, ((failure){"--ccp crashes", "--code-sink --ccp"}));
}

WR_TEST(only_a_stored_finding_with_its_evidence_explains_a_failure) {
  const char *folder = wr_test_scratch_path(arena, "out");
  const failure stored[] = {SUM, PRODUCT};
  for (size_t i = 0; i < WR_COUNT_OF(stored); i++) {
    assert_false(wr_cause_may_be_stored(folder, verdict_of(arena, PRODUCT)));
    assert_true(wr_folder_create(
        wr_arena_format(arena, "%s/findings/%s", folder, id_of(arena, stored[i])), NULL));
  }
  assert_true(wr_cause_may_be_stored(folder, verdict_of(arena, PRODUCT)));
}

static const char *id_of_real(wr_arena *arena, const char *name, const char *passes) {
  const wr_case *test_case = wr_test_case(arena, wr_test_shader_path(arena, name), passes);
  const wr_verdict *verdict = wr_judge_safely(arena, &(wr_worker_settings){0}, test_case);
  if (!wr_verdict_is_finding(verdict)) skip(); // This release has fixed it.
  return wr_cause_id(arena, wr_signature_find(arena, &(wr_worker_settings){0}, test_case, verdict));
}

WR_TEST(the_real_unrollers_bugs_are_apart_and_each_is_one_whatever_ran_before) {
  const char *header_store = id_of_real(arena, "unroll_header_store", "--loop-unroll");
  assert_string_equal(header_store,
                      id_of_real(arena, "unroll_header_store", "--compact-ids --loop-unroll"));
  assert_string_not_equal(header_store, id_of_real(arena, "unroll_phi_in_body", "--loop-unroll"));
}

WR_TEST(an_optional_part_is_evidence_only_if_the_bug_goes_with_it) {
  failure needs_it = {"--code-sink breaks OpName", "--code-sink"};
  wr_worker_settings tested = wr_fake_worker(needs_it.bugs);
  const wr_signature *signature =
      wr_signature_find(arena, &tested, case_of(arena, needs_it), verdict_of(arena, needs_it));
  assert_string_equal(wr_signature_evidence_text(arena, signature), "name");
  failure plain = {"--code-sink breaks", "--code-sink"};
  assert_together(plain, ((failure){plain.bugs, plain.passes, "OpName %x \"x\"", ""}));
}
