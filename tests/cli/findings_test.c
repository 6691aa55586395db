// The life of a finding in its folder, on the fake optimiser.
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/fake.h"
#include "triage/json.h"
#include "triage/store.h"

// The cases are small already, and Python is tested elsewhere.
#define WRINGER(...) \
  wr_test_run(arena, WR_STRINGS("env", "WRINGER_PYTHON=true", \
                                wr_test_build_path(arena, "wringer"), __VA_ARGS__))
#define TRIAGE(...) \
  WRINGER("triage", "--out", "out", "--jobs", "1", "--reduce-time", "0.001", __VA_ARGS__)
#define FUZZ(...) \
  WRINGER("fuzz", "--out", "out", "--jobs", "1", "--runs", "2", "--seed", "1", "--passes", \
          "--strip-debug", __VA_ARGS__)

static wr_store_entries findings(wr_arena *arena) {
  return wr_store_list(arena, wr_test_scratch_path(arena, "out"));
}

static wr_store_entry only_finding(wr_arena *arena) {
  assert_int_equal(findings(arena).count, 1);
  return findings(arena).items[0];
}

static const char *file_of(wr_arena *arena, const char *name) {
  return wr_path_join(arena, only_finding(arena).folder, name);
}

// Leaves the toolchains "bad" and "good", and one finding from the file "first".
static void find_crash(wr_arena *arena) {
  wr_fake_toolchain(arena, "bad", "--ccp crashes");
  wr_fake_toolchain(arena, "good", "");
  assert_exit(
      TRIAGE(wr_fake_case_file(arena, "first", "OpIMul OpIAdd", "--ccp"), "--toolchain", "bad"), 1);
}

static void add_smaller_case(wr_arena *arena) {
  assert_exit(TRIAGE(wr_fake_case_file(arena, "second", "OpIMul", "--ccp"), "--toolchain", "bad"),
              1);
}

WR_TEST(a_later_run_keeps_its_case_beside_the_stored_one_and_they_can_be_set_apart) {
  find_crash(arena);
  wr_bytes first = wr_test_read(arena, file_of(arena, "reduced.case"));
  add_smaller_case(arena);
  assert_true(wr_bytes_equal(wr_test_read(arena, file_of(arena, "reduced.case")), first));
  assert_contains(wr_test_read_text(arena, file_of(arena, "finding.json")),
                  "[\"first\", \"second\"]");
  wr_strings others = {0};
  assert_true(wr_folder_list(arena, file_of(arena, "cases"), &others, NULL));
  assert_int_equal(others.count, 2);
  WR_FOREACH(other, &others) assert_exit(WRINGER("check", *other, "--toolchain", "bad"), 1);

  assert_exit(WRINGER("mark", "out", only_finding(arena).id, "--apart"), 0);
  assert_int_equal(findings(arena).count, 2);
  add_smaller_case(arena);
  wr_store_entries both = findings(arena);
  assert_int_equal(both.count, 2);
  WR_FOREACH(each, &both)
    assert_int_equal(
        wr_store_other_cases(arena, wr_test_scratch_path(arena, "out"), each->id).count, 0);
}

WR_TEST(damaged_files_are_rebuilt) {
  find_crash(arena);
  const char *folder = only_finding(arena).folder;
  assert_exit(WRINGER("mark", "out", folder, "--wontfix"), 0);
  wr_strings names =
      WR_STRINGS("finding.json", "reduced.spvasm", "reduced.case", "finding.pb", "history.pb");
  WR_FOREACH(name, &names) {
    const char *path = wr_path_join(arena, folder, *name);
    assert_true(wr_file_write(path, wr_string_as_bytes(""), NULL));
    assert_exit(TRIAGE("first", "--toolchain", "bad"), 1);
    assert_true(wr_test_read(arena, path).size > 0);
    assert_string_equal(only_finding(arena).status, "wontfix");
  }
  assert_true(wr_file_write(file_of(arena, "finding.json"), wr_string_as_bytes("{"), NULL));
  assert_contains(WRINGER("report", "out").output, "1 finding: 1 wontfix");
}

WR_TEST(a_finding_is_fixed_when_the_tools_pass_and_new_again_when_it_comes_back) {
  find_crash(arena);
  assert_exit(WRINGER("mark", "out", "crash", "--filed", "https://example.org/1"), 0);
  assert_string_equal(only_finding(arena).status, "filed");
  assert_string_equal(only_finding(arena).url, "https://example.org/1");
  assert_exit(TRIAGE("first", "--toolchain", "bad", "--fail-on", "new"), 0);

  wr_process_result result = FUZZ("--toolchain", "good");
  assert_exit(result, 0);
  assert_contains(result.output, "0 findings. Not counted: 1 fixed.");
  assert_string_equal(only_finding(arena).status, "fixed");
  assert_string_equal(only_finding(arena).confirmed_by, "");
  assert_contains(WRINGER("report", "out", "--since", "2020-01-01").output, "0 found, 1 fixed");

  assert_exit(FUZZ("--toolchain", "bad", "--fail-on", "new"), 1);
  assert_string_equal(only_finding(arena).status, "new");
  assert_exit(FUZZ("--toolchain", "bad", "--fail-on", "new"), 0);
  assert_exit(FUZZ("--toolchain", "bad"), 1);
  assert_contains(WRINGER("report", "out", "--since", "2020-01-01").output, "1 found, 0 fixed");
  assert_contains(WRINGER("report", "out", "--since", "2999-01-01").output, "0 found, 0 fixed");
  assert_exit(WRINGER("report", "out", "--since", "yesterday"), 2);
}

WR_TEST(a_merged_finding_is_replayed_on_these_tools) {
  find_crash(arena);
  assert_false(rename(wr_test_scratch_path(arena, "out"), wr_test_scratch_path(arena, "old")));
  assert_exit(TRIAGE("old"), 0);
  assert_string_equal(only_finding(arena).status, "fixed");
  assert_exit(TRIAGE("old", "--toolchain", "bad"), 1);
  assert_string_equal(only_finding(arena).confirmed_by, "stock tools");
}

WR_TEST(a_stored_finding_that_is_suppressed_leaves_the_lists) {
  find_crash(arena);
  wr_test_write(arena, "known",
                wr_string_as_bytes("crash | --ccp\ncrash | --cpp\n"
                                   "miscompile | --ccp | OpIMul # filed\n"));
  wr_process_result result = FUZZ("--toolchain", "bad", "--suppressions", "known");
  assert_exit(result, 0);
  assert_null(strstr(result.output, only_finding(arena).id));
  assert_null(strstr(result.errors, "known:1:"));
  assert_contains(result.errors, "known:2: this line can match nothing");
  assert_contains(result.errors, "known:3: this line can match nothing");
  assert_null(strstr(WRINGER("report", "out", "--json").output, only_finding(arena).id));
  wr_test_write(arena, "none", wr_string_as_bytes("hang\n"));
  assert_contains(WRINGER("report", "out", "--suppressions", "none").output,
                  only_finding(arena).id);
}

WR_TEST(a_duplicate_leaves_the_lists_until_it_is_set_apart) {
  wr_fake_toolchain(arena, "bad", "--ccp crashes;--code-sink breaks");
  assert_exit(TRIAGE(wr_fake_case_file(arena, "a", "OpIMul", "--ccp"),
                     wr_fake_case_file(arena, "b", "OpIMul", "--code-sink"), "--toolchain", "bad"),
              1);
  assert_exit(WRINGER("mark", "out", "crash", "--duplicate-of", "invalid"), 0);
  assert_contains(WRINGER("report", "out").output, "1 marked as duplicates");
  assert_exit(WRINGER("mark", "out", "invalid", "--duplicate-of", "crash"), 2);
  assert_exit(WRINGER("mark", "out", "crash", "--apart"), 0);
  assert_exit(WRINGER("mark", "out", "crash", "invalid", "--invalid"), 0);
  assert_contains(WRINGER("report", "out").output, "2 findings: 2 invalid");
  assert_exit(WRINGER("mark", "out", "crash", "--clear"), 0);
  assert_contains(WRINGER("report", "out").output, "2 findings: 1 new, 1 invalid");
  assert_exit(WRINGER("mark", "out", "hang", "--clear"), 2);
  assert_exit(WRINGER("mark", "out", "crash", "--clear", "--wontfix"), 2);
}

WR_TEST(a_bug_behind_one_that_the_folder_has_is_new) {
  find_crash(arena);
  wr_fake_toolchain(arena, "worse", "--ccp crashes;--code-sink breaks");
  wr_fake_case_file(arena, "both", "OpIMul", "--ccp --code-sink");
  assert_exit(TRIAGE("both", "--toolchain", "bad", "--fail-on", "new"), 0);
  wr_process_result result = TRIAGE("both", "--toolchain", "worse", "--fail-on", "new");
  assert_exit(result, 1);
  assert_contains(result.output, "--code-sink emits");
}

WR_TEST(no_file_of_a_group_is_taken_for_suppressed_unseen) {
  wr_fake_toolchain(arena, "bad", "--ccp miscompiles;--ccp miscompiles OpIAdd");
  for (unsigned i = 0; i < 14; i++)
    wr_fake_case_file(arena, wr_arena_format(arena, "files/%u", i), "OpIMul", "--ccp");
  wr_fake_case_file(arena, "files/largest", "OpIAdd OpBitwiseOr", "--ccp");
  wr_test_write(arena, "known", wr_string_as_bytes("miscompile | --ccp | OpIMul\n"));
  wr_process_result result = TRIAGE("files", "--toolchain", "bad", "--suppressions", "known");
  assert_exit(result, 1);
  assert_contains(result.output, "1 added, 14 suppressed");
}

WR_TEST(links_are_followed_and_what_cannot_be_tested_is_never_a_success) {
  wr_fake_toolchain(arena, "bad", "--ccp crashes");
  wr_fake_case_file(arena, "elsewhere/case", "OpIMul", "--ccp");
  wr_fake_case_file(arena, "files/fine", "OpIAdd", "--ccp");
  assert_exit(TRIAGE("files"), 0);
  assert_exit(
      wr_test_run(arena, WR_STRINGS("env", "TMPDIR=/dev/null", wr_test_build_path(arena, "wringer"),
                                    "triage", "files", "--out", "out")),
      4);
  assert_false(symlink("../elsewhere", wr_test_scratch_path(arena, "files/link")));
  assert_false(symlink("../files", wr_test_scratch_path(arena, "elsewhere/back")));
  assert_contains(TRIAGE("files", "--toolchain", "bad").output, "1 added, 1 not reproduced.");
  assert_false(symlink("nowhere", wr_test_scratch_path(arena, "files/unreadable")));
  wr_process_result result = TRIAGE("files");
  assert_exit(result, 2);
  assert_contains(result.output, "not tested: files/unreadable: cannot open");
  assert_exit(FUZZ("files", "--toolchain", wr_fake_toolchain(arena, "good", "")), 2);
  assert_false(mkdir(wr_test_scratch_path(arena, "empty"), 0777));
  assert_exit(TRIAGE("empty"), 2);
}

WR_TEST(a_pass_that_declines_everything_is_no_success) {
  const char *baseline = wr_fake_toolchain(arena, "good", "");
  wr_fake_toolchain(arena, "lazy",
                    "--merge-return declines OpMemoryModel;--ccp declines OpMemoryModel");
#define AIMED(pass, ...) \
  WRINGER("fuzz", "--toolchain", "lazy", "--passes", pass, "--runs", "4", "--jobs", "1", "--seed", \
          "1", __VA_ARGS__)
  wr_process_result result = AIMED("--merge-return", "--out", "alone");
  assert_exit(result, 3);
  assert_contains(result.errors, "nothing was tested");
  assert_exit(AIMED("--merge-return", "--out", "same", "--baseline", "lazy"), 3);
  assert_exit(AIMED("--merge-return", "--out", "out", "--baseline", baseline), 1);
  assert_string_equal(only_finding(arena).key,
                      "rejects-valid | --merge-return | most of what the baseline accepts");
  assert_exit(AIMED("--ccp", "--out", "other", "--baseline", baseline), 1);
  assert_exit(WRINGER("triage", wr_fake_case_file(arena, "case", "OpIMul", "--merge-return"),
                      "--out", "triaged", "--toolchain", "lazy", "--baseline", baseline),
              1);
}

WR_TEST(a_campaign_goes_on_behind_a_suppressed_bug_and_names_the_seed) {
  wr_fake_toolchain(arena, "bad", "--merge-blocks crashes OpMemoryModel;--ccp breaks OpUMod");
  wr_test_write(arena, "known", wr_string_as_bytes("crash | --merge-blocks\n"));
  wr_process_result result =
      WRINGER("fuzz", wr_fake_case_file(arena, "seed", "OpUMod", ""), "--toolchain", "bad",
              "--passes", "--merge-blocks --ccp", "--runs", "2", "--jobs", "1", "--seed", "1",
              "--suppressions", "known", "--out", "out");
  assert_exit(result, 1);
  assert_string_equal(only_finding(arena).culprit, "--ccp");
  assert_contains(wr_test_read_text(arena, file_of(arena, "finding.json")), "[\"seed\"]");
}

WR_TEST(each_file_of_a_long_run_of_crashes_is_counted_to_its_finding) {
  wr_fake_toolchain(arena, "bad", "--ccp crashes");
  for (unsigned i = 0; i < 7; i++)
    wr_fake_case_file(arena, wr_arena_format(arena, "files/%u", i), "OpIMul", "--ccp");
  assert_exit(TRIAGE("files", "--toolchain", "bad"), 1);
  assert_contains(wr_test_read_text(arena, file_of(arena, "finding.json")), "files/6");
}

WR_TEST(a_new_miscompile_does_not_hide_in_a_long_run_of_another) {
  wr_fake_toolchain(arena, "bad", "--ccp miscompiles;--ccp miscompiles OpIAdd");
  for (unsigned i = 0; i < 14; i++)
    wr_fake_case_file(arena, wr_arena_format(arena, "files/%u", i), "OpIMul", "--ccp");
  wr_fake_case_file(arena, "files/largest", "OpIAdd OpBitwiseOr", "--ccp");
  wr_process_result result = TRIAGE("files", "--toolchain", "bad", "--json");
  assert_null(strstr(result.output, "not reduced"));
  assert_int_equal(findings(arena).count, 2);
}
