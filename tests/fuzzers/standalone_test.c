// A target outside a campaign, as ClusterFuzz runs it.
#include "core/base/file.h"
#include "tests/support/test.h"

#define MISCOMPILE_KEY "miscompile | --loop-unroll"

static void write_case(wr_arena *arena, const char *name, const char *shader) {
  const char *path = wr_test_shader_path(arena, shader);
  wr_test_write(arena, name, wr_case_encode(arena, wr_test_case(arena, path, "--loop-unroll")));
}

static void write_cases(wr_arena *arena) {
  write_case(arena, "crashes", "unroll_no_preheader");
  write_case(arena, "miscompiles", "unroll_header_store");
  write_case(arena, "passes", "double");
}

static wr_process_result run_target(wr_arena *arena, const char *setting, const char *input) {
  return wr_test_run(arena, WR_STRINGS("env", setting, wr_test_build_path(arena, "wringer-fuzz"),
                                       "passes", input, "passes"));
}

static wr_process_result run_knowing(wr_arena *arena, const char *known, const char *input) {
  wr_test_write(arena, "known", wr_string_as_bytes(known));
  return run_target(arena, "WRINGER_SUPPRESSIONS=known", input);
}

static const char *line_after(wr_arena *arena, const char *log, const char *marker) {
  assert_contains(log, marker);
  return wr_string_first_line(arena, strstr(log, marker) + strlen(marker));
}

WR_TEST(a_crash_prints_its_shader_and_key_and_then_strikes_the_target_itself) {
  write_cases(arena);
  wr_process_result result = run_knowing(arena, MISCOMPILE_KEY, "crashes");
  assert_int_not_equal(result.exit_status, 0);
  assert_contains(result.errors, "OpLoopMerge");
  assert_contains(result.errors, "spirv-opt ");
  assert_contains(result.errors, "\nKey: crash | --loop-unroll | ");
  assert_contains(strstr(result.errors, "\nKey: "), " in spvtools::opt::");
  assert_null(strstr(result.errors, "FuzzerHash="));

  assert_exit(run_knowing(arena, line_after(arena, result.errors, "\nKey: "), "crashes"), 0);
  assert_int_not_equal(
      run_knowing(arena, "crash | --loop-unroll | Elsewhere", "crashes").exit_status, 0);
}

WR_TEST(a_recorded_finding_ends_nothing_and_its_case_and_key_are_true) {
  write_cases(arena);
  wr_process_result result = run_target(arena, "WRINGER_RECORD=found", "crashes");
  assert_exit(result, 0);
  const char *key = line_after(arena, result.errors, "\nRecorded: ");
  wr_strings cases = {0};
  assert_true(wr_folder_list(arena, wr_test_scratch_path(arena, "found"), &cases, NULL));
  assert_int_equal(cases.count, 1);
  assert_exit(WR_RUN_WRINGER("check", cases.items[0]), 1);
  assert_exit(run_knowing(arena, key, cases.items[0]), 0);
}

WR_TEST(two_keys_differ_in_the_part_of_their_assertion_that_clusterfuzz_compares) {
  write_cases(arena);
  write_case(arena, "other", "unroll_phi_in_body");
  const char *marker = "Assertion `FuzzerHash=";
  const char *first = line_after(arena, run_knowing(arena, "", "miscompiles").errors, marker);
  const char *second = line_after(arena, run_knowing(arena, "", "other").errors, marker);
  assert_contains(first, " " MISCOMPILE_KEY "' failed.");
  assert_int_equal(strspn(first, "abcdefghijklmnopqrstuvwxyz"), strcspn(first, " "));
  assert_memory_not_equal(first, second, strcspn(first, " "));
}

WR_TEST(a_target_takes_suppressions_from_beside_itself) {
  write_cases(arena);
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", wr_test_build_path(arena, "wringer-fuzz"), ".")),
              0);
  const char *copy = wr_test_scratch_path(arena, "wringer-fuzz");
  assert_int_not_equal(wr_test_run(arena, WR_STRINGS(copy, "miscompiles")).exit_status, 0);
  wr_test_write(arena, "wringer.suppressions", wr_string_as_bytes(MISCOMPILE_KEY "\n"));
  assert_exit(wr_test_run(arena, WR_STRINGS(copy, "miscompiles")), 0);
}

WR_TEST(a_bad_suppression_stops_the_target_with_its_place) {
  write_cases(arena);
  wr_process_result result = run_knowing(arena, "\n--loop-unroll\n", "passes");
  assert_exit(result, 2);
  assert_contains(result.errors, "known:2: ");
}
