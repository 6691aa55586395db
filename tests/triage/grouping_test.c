#include "triage/grouping.h"

#include "core/case/message.h"
#include "tests/support/fake.h"
#include "triage/causes/suppressions.h"
#include "triage/filing.h"
#include "triage/reduction.h"

static wr_finding *finding_of(wr_arena *arena, const wr_worker_settings *tested,
                              const wr_case *test_case) {
  const wr_verdict *verdict = wr_judge_safely(arena, tested, test_case);
  if (!wr_verdict_is_finding(verdict)) skip(); // This release has fixed it.
  return wr_finding_create(arena, tested, test_case, test_case, verdict);
}

static const char *store(wr_arena *arena, const wr_triage_settings *settings,
                         const wr_finding *finding, wr_history *history) {
  const char *id = wr_group_find(arena, settings, finding, history, false).id;
  history->assessment->confirmed_by = "stock tools";
  assert_true(wr_filing_add_lead(settings, (wr_store_addition){id, finding, history},
                                 &(bool){false}, NULL));
  return id;
}

static wr_group group_of(wr_arena *arena, const wr_triage_settings *settings,
                         const wr_finding *finding, bool keeps_signature) {
  return wr_group_find(arena, settings, finding, wr_history_create(arena), keeps_signature);
}

// The linked tools are the second toolchain here.
WR_TEST(a_case_that_a_release_with_the_stored_bug_gets_right_is_apart) {
  wr_triage_settings settings = {wr_test_scratch_path(arena, "out")};
  wr_finding *real = finding_of(
      arena, &settings.worker,
      wr_test_case(arena, wr_test_shader_path(arena, "unroll_header_store"), "--loop-unroll"));
  const char *id = store(arena, &settings, real, wr_history_create(arena));
  settings.worker.toolchain_prefix = wr_toolchain_prefix(&(wr_toolchain){0});
  assert_string_equal(group_of(arena, &settings, real, false).id, id);

  wr_worker_settings patched = wr_fake_worker("--loop-unroll miscompiles");
  wr_finding *planted = finding_of(arena, &patched, wr_fake_case(arena, "OpIMul", "--loop-unroll"));
  planted->signature = real->signature;
  assert_string_not_equal(group_of(arena, &settings, planted, false).id, id);
}

WR_TEST(a_case_that_is_only_akin_is_a_guest_unless_it_comes_from_a_finding) {
  wr_triage_settings settings = {wr_test_scratch_path(arena, "out"),
                                 wr_fake_worker("--code-sink speculates")};
  wr_finding *finding =
      finding_of(arena, &settings.worker, wr_fake_case(arena, "OpIMul", "--code-sink"));
  const char *id = store(arena, &settings, finding, wr_history_create(arena));
  finding->signature = wr_suppression_parse(arena, "introduced-ub | --code-sink | OpSMod");
  wr_group group = group_of(arena, &settings, finding, false);
  assert_string_equal(group.id, id);
  assert_true(group.is_guest);
  assert_string_not_equal(group_of(arena, &settings, finding, true).id, id);
}

static wr_history *suspecting(wr_arena *arena, const char *origin, uint32_t line) {
  wr_history *history = wr_history_create(arena);
  wr_suspect *suspect = wr_message_create(arena, &wringer__suspect__descriptor);
  suspect->file = "source/opt/fold.cpp";
  suspect->line = line;
  WR_FIELD_APPEND(arena, history->assessment, suspects, suspect);
  history->assessment->suspects_from = (char *)origin;
  return history;
}

WR_TEST(findings_whose_coverage_points_at_one_line_are_one) {
  wr_triage_settings settings = {wr_test_scratch_path(arena, "out"),
                                 wr_fake_worker("--ccp miscompiles")};
  const wr_finding *finding =
      finding_of(arena, &settings.worker, wr_fake_case(arena, "OpIMul", "--ccp"));
  const char *id = store(arena, &settings, finding, suspecting(arena, "coverage", 7));
  assert_string_equal(
      wr_group_by_suspects(arena, settings.folder, finding, suspecting(arena, "coverage", 7)), id);
  assert_null(
      wr_group_by_suspects(arena, settings.folder, finding, suspecting(arena, "coverage", 8)));
  assert_null(wr_group_by_suspects(arena, settings.folder, finding, suspecting(arena, "stack", 7)));
}
