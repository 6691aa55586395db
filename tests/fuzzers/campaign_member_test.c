// What a campaign's engine does with a failing case.
#include "fuzzers/harness/campaign_member.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "fuzzers/harness/common_deaths.h"
#include "fuzzers/harness/environment.h"
#include "tests/support/fake.h"

// A member's worker lasts as long as the process.
static wr_arena lasting;

static wr_campaign_member *member_for(wr_arena *arena, const char *bugs, const char *old_bugs,
                                      wr_sampler *sampler) {
  const char *folder = wr_test_scratch_path(arena, "out");
  assert_true(wr_folder_create(folder, NULL));
  *sampler = (wr_sampler){folder, wr_board_open(wr_path_join(arena, folder, "board"), NULL),
                          .baseline = old_bugs ? wr_fake_toolchain(arena, "old", old_bugs) : NULL};
  wr_worker_settings tested = {wr_fake_toolchain(arena, "new", bugs)};
  return wr_campaign_member_create(&lasting, *sampler, &tested, NULL);
}

static const char *queue_of(wr_arena *arena, const wr_sampler *sampler) {
  wr_strings paths = {0}, urgencies = {0};
  wr_folder_list(arena, wr_path_join(arena, sampler->folder, WR_QUEUE_FOLDER), &paths, NULL);
  WR_FOREACH(path, &paths)
    WR_PUSH(arena, &urgencies, wr_arena_substring(arena, wr_path_name(*path), 4));
  return wr_strings_join(arena, urgencies, " ");
}

WR_TEST(a_new_bug_goes_first_however_often_the_baseline_has_had_its_key) {
  wr_sampler sampler;
  wr_campaign_member *member =
      member_for(arena, "--ccp miscompiles OpIMul;--ccp miscompiles OpIAdd;--code-sink crashes",
                 "--ccp miscompiles OpIMul;--code-sink crashes", &sampler);
  for (int i = 0; i < 5; i++)
    wr_campaign_member_run(member, wr_fake_case(arena, "OpIMul", "--ccp"), false);
  assert_int_equal(sampler.board->in_baseline, 5);
  assert_string_equal(queue_of(arena, &sampler), "");
  // Only reduction tells two crashes apart.
  wr_campaign_member_run(member, wr_fake_case(arena, "OpIMul", "--code-sink"), false);
  assert_string_equal(queue_of(arena, &sampler), WR_LATER_SAMPLES);
  wr_campaign_member_run(member, wr_fake_case(arena, "OpIAdd", "--ccp"), false);
  assert_string_equal(queue_of(arena, &sampler), WR_FIRST_SAMPLE " " WR_LATER_SAMPLES);
}

WR_TEST(another_output_with_the_baselines_complaint_waits) {
  wr_sampler sampler;
  wr_campaign_member *member =
      member_for(arena, "--ccp breaks OpIMul;--ccp moves;--ccp breaks OpUMod",
                 "--ccp breaks OpIMul", &sampler);
  wr_campaign_member_run(member, wr_fake_case(arena, "OpIMul", "--ccp"), false);
  assert_string_equal(queue_of(arena, &sampler), WR_LATER_SAMPLES);
  wr_campaign_member_run(member, wr_fake_case(arena, "OpUMod", "--ccp"), false);
  assert_string_equal(queue_of(arena, &sampler), WR_FIRST_SAMPLE " " WR_LATER_SAMPLES);
}

static const char *sequel_of(wr_arena *arena, wr_campaign_member *member, const char *passes) {
  wr_campaign_member_run(member, wr_fake_case(arena, "OpIMul", passes), false);
  const wr_case *sequel =
      wr_case_decode(arena, wr_campaign_member_take_sequel(arena, member), NULL);
  assert_int_equal(wr_campaign_member_take_sequel(arena, member).size, 0);
  return sequel ? wr_strings_join(arena, wr_case_passes(sequel), " ") : "";
}

WR_TEST(the_passes_behind_a_bug_get_the_module_too) {
  wr_sampler sampler;
  wr_campaign_member *member = member_for(arena, "--ccp crashes", NULL, &sampler);
  assert_string_equal(sequel_of(arena, member, "--ccp --vector-dce"), "--vector-dce");
  assert_string_equal(sequel_of(arena, member, "--vector-dce"), "");
  assert_string_equal(sequel_of(arena, member, "-O"), "--merge-blocks --code-sink");
  // The same failure twice in a row ends the series.
  assert_string_equal(sequel_of(arena, member, "--ccp --vector-dce"), "");
  assert_string_equal(sequel_of(arena, member, "--vector-dce"), "");
  assert_string_equal(sequel_of(arena, member, "--vector-dce --ccp"), "");
}

static bool is_explained(wr_arena *arena, wr_worker *worker, wr_common_deaths *deaths,
                         const char *passes, const char *guilty) {
  deaths->explained = false;
  const wr_verdict *verdict = wr_worker_judge_trusting(
      arena, worker, wr_fake_case(arena, "OpIMul", passes), wr_common_deaths_memory(deaths));
  assert_string_equal(verdict->symptom->pass, guilty);
  if (!deaths->explained) wr_common_deaths_add(deaths, verdict);
  return deaths->explained;
}

WR_TEST(a_common_crash_is_mostly_not_blamed_again) {
  wr_worker_settings settings =
      wr_fake_worker("--ccp crashes;--vector-dce crashes;--code-sink asserts");
  wr_worker *worker = wr_worker_create(&settings);
  wr_common_deaths deaths = {arena};
  size_t explained = 0;
  for (int i = 0; i < 16; i++)
    explained += is_explained(arena, worker, &deaths, "--ccp --merge-blocks", "--ccp");
  assert_int_equal(explained, 12);
  assert_false(is_explained(arena, worker, &deaths, "--merge-blocks --vector-dce", "--vector-dce"));
  assert_false(is_explained(arena, worker, &deaths, "--code-sink --ccp", "--code-sink"));
  wr_worker_destroy(worker);
}
