#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/fake.h"
#include "triage/json.h"
#include "triage/store.h"

static double statistic(wr_arena *arena, const char *folder, const char *name) {
  cJSON *stats =
      wr_json_read(wr_test_scratch_path(arena, wr_path_join(arena, folder, "stats.json")));
  double value = stats ? cJSON_GetNumberValue(cJSON_GetObjectItem(stats, name)) : 0;
  cJSON_Delete(stats);
  return value;
}

static wr_store_entries findings_in(wr_arena *arena, const char *folder) {
  return wr_store_list(arena, wr_test_scratch_path(arena, folder));
}

WR_TEST(a_campaign_from_nothing_finds_reduces_and_confirms_real_bugs) {
  wr_process_result result = WR_RUN_WRINGER("fuzz", "--passes", "--loop-unroll-partial=2", "--runs",
                                            "40", "--jobs", "1", "--seed", "1", "--out", "out");
  assert_exit(result, 1);
  wr_store_entries findings = findings_in(arena, "out");
  assert_true(findings.count > 0);
  assert_in_range(wr_string_split(arena, result.output, "\n").count, 3, 22);
  const char *listed = WR_RUN_WRINGER("report", "out", "--all").output;
  WR_FOREACH(finding, &findings) {
    assert_contains(listed, finding->id);
    assert_contains(wr_test_read_text(arena, wr_path_join(arena, finding->folder, "report.md")),
                    "spirv-opt");
    assert_exit(WR_RUN_WRINGER("check", wr_path_join(arena, finding->folder, "reduced.case")), 1);
  }
  assert_string_not_equal(findings.items[0].confirmed_by, "");
  assert_true(statistic(arena, "out", "coverage") > 0);
  assert_true(wr_file_exists(wr_test_scratch_path(arena, "out/report.html")));
}

static const char *corpus_of_seed(wr_arena *arena, const char *seed, const char *folder) {
  assert_in_range(WR_RUN_WRINGER("fuzz", "--passes", "--strip-debug --eliminate-dead-const",
                                 "--runs", "60", "--jobs", "1", "--seed", seed, "--out", folder)
                      .exit_status,
                  0, 1);
  assert_true(statistic(arena, folder, "corpus") > 1);
  return wr_test_run(arena, WR_STRINGS("ls", wr_path_join(arena, folder, "corpus"))).output;
}

WR_TEST(the_same_seed_gives_the_same_campaign) {
  const char *first = corpus_of_seed(arena, "5", "a");
  assert_string_equal(first, corpus_of_seed(arena, "5", "b"));
  assert_string_not_equal(first, corpus_of_seed(arena, "6", "c"));
}

WR_TEST(a_campaign_goes_on_from_its_folder_after_kill_9) {
  const char *folder = wr_test_scratch_path(arena, "out");
  const char *seed = wr_test_scratch_path(arena, wr_fake_case_file(arena, "seed", "OpIMul", ""));
  const char *bad = wr_fake_toolchain(arena, "bad", "--ccp crashes");
  wr_command command = {WR_STRINGS(wr_test_build_path(arena, "wringer"), "fuzz", "--passes",
                                   "--ccp", "--toolchain", bad, "--jobs", "1", "--out", folder,
                                   seed)};
  int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
  pid_t campaign = wr_process_start(&command, quiet, quiet, NULL);
  close(quiet);
  while (!wr_process_has_ended(campaign) &&
         !(findings_in(arena, "out").count && statistic(arena, "out", "runs")))
    usleep(50000);
  wr_process_stop(campaign);
  double runs = statistic(arena, "out", "runs");
  wr_store_entries before = findings_in(arena, "out");
  assert_true(before.count > 0);

  wr_process_result result = WR_RUN_WRINGER("fuzz", "--passes", "--ccp", "--toolchain", bad,
                                            "--jobs", "1", "--time", "1", "--out", "out");
  assert_exit(result, 1);
  WR_FOREACH(finding, &before) assert_contains(result.output, finding->id);
  assert_true(statistic(arena, "out", "runs") >= runs);
}

WR_TEST(suppressed_findings_are_left_out) {
  wr_test_write(arena, "known", wr_string_as_bytes("*\n"));
  const char *seed = wr_fake_case_file(arena, "seed", "OpIMul", "");
  wr_process_result result = WR_RUN_WRINGER(
      "fuzz", "--passes", "--ccp", "--toolchain", wr_fake_toolchain(arena, "bad", "--ccp crashes"),
      "--runs", "3", "--jobs", "1", "--suppressions", "known", "--out", "out", seed);
  assert_exit(result, 0);
  assert_contains(result.output, "showed known bugs");
}

WR_TEST(a_bad_seed_or_target_stops_it_before_it_starts) {
  wr_test_write(arena, "bad.spvasm", wr_string_as_bytes("OpCapability Shader\nOpFrob\n"));
  wr_process_result result = WR_RUN_WRINGER("fuzz", "--runs", "1", "--out", "out", "bad.spvasm");
  assert_exit(result, 2);
  assert_contains(result.errors, "bad.spvasm");
  assert_contains(WR_RUN_WRINGER("fuzz", "--target", "frob", "--out", "out").errors,
                  "not one of optimizer");
  assert_false(wr_folder_exists(wr_test_scratch_path(arena, "out")));
}

WR_TEST(a_target_on_its_own_aborts_with_the_key_and_the_commands) {
  const char *shader = wr_test_shader_path(arena, "unroll_header_store");
  wr_test_write(arena, "input",
                wr_case_encode(arena, wr_test_case(arena, shader, "--loop-unroll")));
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS(wr_test_build_path(arena, "wringer-fuzz-optimizer"), "input"));
  assert_int_not_equal(result.exit_status, 0);
  assert_contains(result.errors, " miscompile | --loop-unroll' failed.");
  assert_contains(result.errors,
                  "spirv-opt --target-env=vulkan1.1 --loop-unroll shader.spv -o optimized.spv");
  assert_contains(result.errors, "OpLoopMerge");
}
