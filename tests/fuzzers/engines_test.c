#include "core/base/file.h"
#include "fuzzers/targets/target.h"
#include "tests/support/fake.h"
#include "triage/store.h"

static size_t count_files(wr_arena *arena, const char *folder, const char *not_starting_with) {
  wr_strings paths = {0};
  assert_true(wr_folder_list(arena, wr_test_scratch_path(arena, folder), &paths, NULL));
  size_t count = 0;
  WR_FOREACH(path, &paths) count += !wr_string_starts_with(wr_path_name(*path), not_starting_with);
  return count;
}

// Findings are suppressed, because reducing them is not what is tested here.
static void run_campaign(wr_arena *arena, const char *engine, const char *target,
                         const char *runs) {
  wr_test_write(arena, "known", wr_string_as_bytes("*\n"));
  wr_process_result result =
      WR_RUN_WRINGER("fuzz", "--engine", engine, "--target", target, "--runs", runs, "--jobs", "1",
                     "--seed", "1", "--suppressions", "known", "--out", target);
  assert_exit(result, 0);
  if (count_files(arena, wr_path_join(arena, target, "corpus"), "seed-") < 3)
    fail_msg("%s did not grow a corpus for %s:\n%s", engine, target, result.errors);
}

WR_TEST(libfuzzer_grows_a_corpus_for_the_other_tools) {
  for (size_t i = 0; i < wr_fuzz_target_count; i++) {
    if (wr_fuzz_targets[i]->task != WR_TASK(OPTIMIZE))
      run_campaign(arena, "libfuzzer", wr_fuzz_targets[i]->name, "60");
  }
}

WR_TEST(afl_runs_persistently_with_the_plugin_and_trims) {
  run_campaign(arena, "afl", "validator", "400");
  const char *log =
      wr_test_read_text(arena, wr_test_scratch_path(arena, "validator/logs/engine-0.log"));
  assert_contains(log, "Persistent mode binary detected");
  assert_contains(log, "installed successfully");
  assert_null(strstr(log, "_trim' not found"));
}

WR_TEST(two_afl_jobs_go_on_from_a_corpus_and_leave_nothing_behind) {
  run_campaign(arena, "libfuzzer", "assembler", "20");
  size_t before = count_files(arena, "assembler/corpus", "seed-");
  assert_exit(WR_RUN_WRINGER("fuzz", "--engine", "afl", "--target", "assembler", "--runs", "1000",
                             "--jobs", "2", "--seed", "1", "--suppressions", "known", "--out",
                             "assembler"),
              0);
  wr_strings logs = WR_STRINGS("assembler/logs/engine-0.log", "assembler/logs/engine-1.log");
  WR_FOREACH(log, &logs)
    assert_contains(wr_test_read_text(arena, wr_test_scratch_path(arena, *log)),
                    "Fuzzing test case");
  assert_true(count_files(arena, "assembler/corpus", "seed-") > before);
  assert_int_equal(count_files(arena, "assembler/engines", "seed-"), 0);
}

// AFL++ spends its first hundred runs or so on repeating its seeds.
WR_TEST(a_campaign_under_afl_finds_a_bug) {
  assert_exit(WR_RUN_WRINGER("fuzz", "--engine", "afl", "--passes", "--ccp", "--toolchain",
                             wr_fake_toolchain(arena, "bad", "--ccp crashes OpIAdd"), "--runs",
                             "200", "--jobs", "1", "--seed", "1", "--out", "out"),
              1);
  assert_true(wr_store_list(arena, wr_test_scratch_path(arena, "out")).count > 0);
}

WR_TEST(libfuzzer_reads_the_dictionaries) {
  wr_strings names = WR_STRINGS("assembly", "binary");
  wr_strings entries = WR_STRINGS("\"OpGroupNonUniformBallot\"\n", "\"\\x03\\x02#\\x07\"\n");
  for (size_t i = 0; i < names.count; i++) {
    const char *path = wr_test_build_path(
        arena, wr_arena_format(arena, "share/dictionaries/%s.dict", names.items[i]));
    assert_contains(wr_test_read_text(arena, path), entries.items[i]);
    wr_process_result result =
        wr_test_run(arena, WR_STRINGS(wr_test_build_path(arena, "wringer-fuzz-parser"), "-runs=0",
                                      wr_arena_format(arena, "-dict=%s", path)));
    assert_exit(result, 0);
    assert_contains(result.errors, "Dictionary: ");
  }
}

// OSS-Fuzz's build check would take a UBSan build with such a call for an ASan build.
WR_TEST(a_target_calls_address_sanitizer_only_if_it_is_linked) {
  const char *program = wr_test_build_path(arena, "wringer-fuzz");
  const char *missing = wr_test_run(arena, WR_STRINGS("nm", "--undefined-only", program)).output;
  assert_contains(missing, "memfd_create");
  assert_null(strstr(missing, "__asan"));
}
