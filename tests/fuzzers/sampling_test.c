#include "fuzzers/harness/sampling.h"

#include "core/base/file.h"
#include "core/judge/worker.h"
#include "fuzzers/harness/environment.h"
#include "tests/support/fake.h"
#include "triage/causes/cause.h"
#include "triage/causes/signature.h"

static wr_sampler sampler_in(wr_arena *arena, const char *name) {
  const char *folder = wr_test_scratch_path(arena, name);
  assert_true(wr_folder_create(folder, NULL));
  return (wr_sampler){folder, wr_board_open(wr_path_join(arena, folder, "board"), NULL)};
}

static size_t count_cases(wr_arena *arena, const wr_sampler *sampler, const char *subfolder,
                          const char *tag) {
  wr_strings paths = {0};
  wr_folder_list(arena, wr_path_join(arena, sampler->folder, subfolder), &paths, NULL);
  size_t count = 0;
  WR_FOREACH(path, &paths) count += strstr(wr_path_name(*path), tag) != NULL;
  return count;
}

// Returns how many of 100 like failures were queued as unexplained.
static size_t meet_often(wr_arena *arena, const wr_sampler *sampler, wr_case *test_case,
                         const wr_verdict *verdict) {
  for (test_case->input_seed = 0; test_case->input_seed < 100; test_case->input_seed++)
    assert_int_equal(wr_sample_finding(sampler, test_case, verdict), !test_case->input_seed);
  assert_int_equal(count_cases(arena, sampler, WR_QUEUE_FOLDER, WR_FIRST_SAMPLE), 1);
  wr_board_close(sampler->board);
  return count_cases(arena, sampler, WR_QUEUE_FOLDER, WR_UNEXPLAINED_SAMPLE);
}

WR_TEST(a_miscompile_is_sampled_densely_until_its_finding_is_stored) {
  wr_case *failing = wr_fake_case(arena, "OpIMul", "--ccp");
  wr_worker_settings tested = wr_fake_worker("--ccp miscompiles");
  const wr_verdict *verdict = wr_judge_safely(arena, &tested, failing);
  assert_int_equal(wr_verdict_kind(verdict), WR_KIND(MISCOMPILE));
  wr_sampler fresh = sampler_in(arena, "fresh"), informed = sampler_in(arena, "informed");
  const char *id = wr_cause_id(arena, wr_signature_of(arena, failing, verdict));
  assert_true(wr_folder_create(
      wr_arena_format(arena, "%s/" WR_FINDINGS_FOLDER "/%s", informed.folder, id), NULL));
  assert_in_range(meet_often(arena, &fresh, failing, verdict), 40, 80);
  assert_int_equal(meet_often(arena, &informed, failing, verdict), 0);
}

WR_TEST(own_errors_that_differ_only_in_a_path_count_as_one) {
  wr_sampler sampler = sampler_in(arena, "out");
  wr_case *test_case = wr_case_create(arena);
  for (unsigned i = 0; i < 20; i++) {
    test_case->input_seed = i;
    wr_sample_own_error(&sampler, test_case,
                        wr_arena_format(arena, "cannot run spirv-opt: /tmp/%u: disk full", i));
  }
  assert_int_equal(count_cases(arena, &sampler, WR_ERRORS_FOLDER, ""), 1);
  wr_board_close(sampler.board);
}

WR_TEST(a_failure_still_reaches_the_queue_when_the_board_is_full) {
  wr_sampler sampler = sampler_in(arena, "out");
  for (unsigned i = 0; i < WR_BOARD_KEY_LIMIT; i++)
    ++*wr_board_hits(sampler.board, wr_arena_format(arena, "key %u", i));
  const wr_verdict *crash = wr_test_finding(arena, WR_KIND(CRASH), "--ccp", "late");
  for (unsigned i = 0; i < 10; i++) wr_sample_finding(&sampler, wr_case_create(arena), crash);
  assert_int_equal(count_cases(arena, &sampler, WR_QUEUE_FOLDER, ""), 1);
  wr_board_close(sampler.board);
}
