#include "triage/suspects/suspects.h"

#include "fuzzers/harness/counters.h"
#include "tests/support/fake.h"
#include "triage/records/record.h"
#include "triage/reduction.h"

static const wr_assessment *suspects_of(wr_arena *arena, wr_worker_settings tested,
                                        const wr_case *test_case) {
  const wr_verdict *verdict = wr_judge_safely(arena, &tested, test_case);
  assert_true(wr_verdict_is_finding(verdict));
  wr_assessment *assessment = wr_history_create(arena)->assessment;
  wr_suspects_find(arena, &tested, wr_finding_create(arena, &tested, test_case, test_case, verdict),
                   assessment);
  assert_true(assessment->n_suspects > 0);
  return assessment;
}

WR_TEST(without_coverage_they_come_from_the_stack_or_the_rewrite_and_say_so) {
  const wr_case *test_case = wr_fake_case(arena, "OpIMul", "--code-sink");
  const wr_assessment *found = suspects_of(arena, wr_fake_worker("--code-sink crashes"), test_case);
  assert_string_equal(found->suspects_from, "stack");
  assert_string_equal(found->suspects[0]->function, "fake_crash");
  found = suspects_of(arena, wr_fake_worker("--code-sink miscompiles"), test_case);
  assert_string_equal(found->suspects_from, "rewrite");
  assert_string_equal(found->suspects[0]->function, "CodeSinkingPass::Process");
}

WR_TEST(with_coverage_the_faulty_folding_rule_is_among_the_first_three) {
  if (!wr_counters_edge_count() || !wr_test_toolchain_is("2025.1")) skip();
  wr_records records = {0};
  assert_true(wr_records_read(
      arena, wr_test_source_path(arena, "tests/findings/miscompiles/fold_min_signedness.spvasm"),
      &records, NULL));
  const wr_assessment *found =
      suspects_of(arena, (wr_worker_settings){0}, wr_record_case(arena, records.items));
  assert_string_equal(found->suspects_from, "coverage");
  size_t rank = 0;
  while (rank < found->n_suspects && strcmp(found->suspects[rank]->function, "FoldMin")) rank++;
  assert_in_range(rank, 0, WR_MIN(found->n_suspects, 3) - 1);
  assert_string_equal(found->suspects[rank]->file, "source/opt/const_folding_rules.cpp");
  assert_true(found->suspects[rank]->line > 0);
}
