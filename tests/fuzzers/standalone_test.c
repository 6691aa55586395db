// A target outside a campaign, as ClusterFuzz runs it.
#include "fuzzers/harness/standalone.h"

#include "core/base/file.h"
#include "tests/support/test.h"
#include "triage/records/record.h"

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
  // ClusterFuzz goes by the last assertion, and the innermost frames may be only accessors.
  assert_contains(strstr(result.errors, "\nSUMMARY: "), "Assertion `FuzzerHash=");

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

WR_TEST(two_causes_differ_in_the_part_of_their_assertion_that_clusterfuzz_compares) {
  write_cases(arena);
  write_case(arena, "other", "unroll_phi_in_body");
  const char *marker = "Assertion `FuzzerHash=";
  const char *first = line_after(arena, run_knowing(arena, "", "miscompiles").errors, marker);
  const char *second = line_after(arena, run_knowing(arena, "", "other").errors, marker);
  assert_contains(first, " miscompile | ");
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

static void write_record(wr_arena *arena, const char *shader, const char *kind) {
  wr_record record = {.cause = "A test's",
                      .kind = kind,
                      .culprit = "--loop-unroll",
                      .test_case =
                          wr_test_case(arena, wr_test_shader_path(arena, shader), "--loop-unroll")};
  record.releases =
      wr_record_release(arena, &record, wr_toolchain_version(arena, &(wr_toolchain){0}));
  wr_test_write(arena, wr_arena_format(arena, "records/%s.spvasm", shader),
                wr_string_as_bytes(wr_record_print(arena, &record, false)));
}

static const char *replay_records(wr_arena *arena) {
  wr_process_result result = wr_test_run(
      arena, WR_STRINGS(wr_test_build_path(arena, "wringer-replay-records"), "records", "."));
  assert_exit(result, 0);
  return result.output;
}

WR_TEST(known_stands_for_the_records_that_fail_as_they_say_and_for_nothing_else) {
  write_cases(arena);
  write_case(arena, "other", "unroll_phi_in_body");
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", wr_test_build_path(arena, "wringer-fuzz"), ".")),
              0);
  const char *copy = wr_test_scratch_path(arena, "wringer-fuzz");
  wr_test_write(arena, "wringer.suppressions", wr_string_as_bytes("known\n"));
  wr_process_result result = wr_test_run(arena, WR_STRINGS(copy, "passes"));
  assert_exit(result, 2);
  assert_contains(result.errors, "wringer-replay-records");

  write_record(arena, "unroll_no_preheader", "crash");
  assert_contains(replay_records(arena), "unroll_no_preheader is known, in cases like its own, ");
  const char *reduced = "tests/findings/spirv-tools/unroll_no_preheader.spvasm";
  wr_test_write(arena, "records/unroll_no_preheader.spvasm",
                wr_test_read(arena, wr_test_source_path(arena, reduced)));
  write_record(arena, "unroll_header_store", "invalid-output");
  write_record(arena, "double", "miscompile");
  const char *log = replay_records(arena);
  assert_contains(log, "unroll_no_preheader is known as crash | ");
  assert_contains(log, "unroll_header_store fails in another way");
  assert_contains(log, "double is fixed");
  result = wr_test_run(arena, WR_STRINGS(copy, "crashes", "miscompiles"));
  assert_contains(result.errors, "Known: unroll_no_preheader\n");
  assert_contains(result.errors, "Key: " MISCOMPILE_KEY);

  write_record(arena, "unroll_header_store", "miscompile");
  replay_records(arena);
  assert_exit(wr_test_run(arena, WR_STRINGS(copy, "crashes", "miscompiles")), 0);
  assert_contains(wr_test_run(arena, WR_STRINGS(copy, "other")).errors, "FuzzerHash=");

  wr_test_write(arena, "wringer.suppressions", wr_string_as_bytes("known | unroll_header_store"));
  assert_contains(wr_test_run(arena, WR_STRINGS(copy, "miscompiles", "crashes")).errors,
                  "Key: crash | ");
}

WR_TEST(a_crash_keeps_its_key_where_the_sanitizer_keeps_the_signals) {
  write_cases(arena);
  const char *key = line_after(arena, run_knowing(arena, "", "crashes").errors, "\nKey: ");
  wr_test_write(arena, "known", wr_string_as_bytes(key));
  assert_exit(wr_test_run(arena, WR_STRINGS("env", "WRINGER_SUPPRESSIONS=known",
                                            "ASAN_OPTIONS=handle_abort=2:handle_segv=2",
                                            "UBSAN_OPTIONS=handle_abort=2:handle_segv=2",
                                            wr_test_build_path(arena, "wringer-fuzz"), "crashes")),
              0);
}

WR_TEST(a_target_ignores_the_cases_of_other_targets) {
  write_cases(arena);
  wr_strings others = WR_STRINGS("wringer-fuzz-parser", "wringer-fuzz-size", "wringer-fuzz-hlsl");
  WR_FOREACH(name, &others)
    assert_exit(wr_test_run(arena, WR_STRINGS(wr_test_build_path(arena, *name), "miscompiles")), 0);
}

WR_TEST(no_tool_runs_in_the_four_runs_of_the_build_check) {
  for (int seed = 1; seed <= 3; seed++) {
    wr_process_result result =
        wr_test_run(arena, WR_STRINGS(wr_test_build_path(arena, "wringer-fuzz-optimizer"),
                                      "-runs=4", wr_arena_format(arena, "-seed=%d", seed)));
    assert_exit(result, 0);
    assert_contains(result.errors, "#4\tDONE   ft: 1 ");
  }
  wr_process_result later = wr_test_run(
      arena, WR_STRINGS(wr_test_build_path(arena, "wringer-fuzz-parser"), "-runs=20", "-seed=1"));
  assert_contains(later.errors, "\tNEW ");
}

WR_TEST(minimizing_ends_at_a_smaller_case_of_the_same_cause) {
  write_cases(arena);
  const char *marker = "Assertion `FuzzerHash=";
  const char *before = line_after(arena, run_knowing(arena, "", "miscompiles").errors, marker);
  assert_exit(wr_test_run(arena, WR_STRINGS("env", "WRINGER_SUPPRESSIONS=known",
                                            wr_test_build_path(arena, "wringer-fuzz"),
                                            "-minimize_crash=1", "-max_total_time=600",
                                            "-exact_artifact_path=small", "miscompiles")),
              0);
  wr_bytes large, small;
  assert_true(wr_file_read(arena, wr_test_scratch_path(arena, "miscompiles"), &large, NULL));
  assert_true(wr_file_read(arena, wr_test_scratch_path(arena, "small"), &small, NULL));
  assert_true(small.size < large.size);
  assert_string_equal(line_after(arena, run_knowing(arena, "", "small").errors, marker), before);
}

WR_TEST(a_target_for_a_recipe_minimizes_to_a_case_that_it_still_runs) {
  const char *path = wr_test_shader_path(arena, "unroll_header_store");
  wr_bytes large = wr_case_encode(arena, wr_test_case(arena, path, "-O"));
  wr_test_write(arena, "large", large);
  const char *target = wr_test_build_path(arena, "wringer-fuzz-performance");
  assert_exit(wr_test_run(arena, WR_STRINGS(target, "-minimize_crash=1", "-runs=2",
                                            "-exact_artifact_path=small", "large")),
              0);
  assert_true(wr_test_read(arena, wr_test_scratch_path(arena, "small")).size < large.size);
  assert_contains(wr_test_run(arena, WR_STRINGS(target, "small")).errors, "Key: " MISCOMPILE_KEY);
}

WR_TEST(a_failure_that_is_not_reduced_in_time_comes_back_and_is_never_dropped) {
  const char *folder = wr_test_scratch_path(arena, "found");
  static wr_arena lasting; // Its worker lasts as long as the process.
  wr_standalone *standalone = wr_standalone_create(
      &lasting, (wr_standalone_settings){.record_folder = folder, .seconds = 0}, NULL);
  const wr_case *test_case =
      wr_test_case(arena, wr_test_shader_path(arena, "unroll_header_store"), "--loop-unroll");
  assert_int_equal(wr_standalone_next(arena, standalone).size, 0);
  size_t runs = 0;
  for (wr_bytes next = wr_case_encode(arena, test_case); next.size && runs < 100; runs++) {
    assert_true(wr_bytes_equal(next, wr_case_encode(arena, test_case)));
    assert_false(wr_standalone_run(standalone, test_case));
    next = wr_standalone_next(arena, standalone);
  }
  assert_in_range(runs, 2, 99);
  wr_strings cases = {0};
  assert_true(wr_folder_list(arena, folder, &cases, NULL));
  assert_int_equal(cases.count, 1);
}
