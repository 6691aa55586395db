#include "tests/support/fake.h"
#include "triage/store.h"

#define OLD_BUG "--ccp miscompiles OpIMul"

static void write_patch(wr_arena *arena) {
  wr_test_write(arena, "source/opt/ccp_pass.cpp", wr_string_as_bytes("new();\n"));
  wr_test_write(
      arena, "fix.diff",
      wr_string_as_bytes("+++ b/source/opt/ccp_pass.cpp\n@@ -1 +1 @@\n-old();\n+new();\n"));
}

static wr_process_result hunt(wr_arena *arena, const char *old_bugs, const char *new_bugs) {
  write_patch(arena);
  return WR_RUN_WRINGER("fuzz", "--patch", "fix.diff", "--passes", "--ccp", "--toolchain",
                        wr_fake_toolchain(arena, "new", new_bugs), "--baseline",
                        wr_fake_toolchain(arena, "old", old_bugs), "--runs", "2", "--jobs", "1",
                        "--seed", "1", "--prove-effort", "0", "--out", "out",
                        wr_fake_case_file(arena, "old-bug", "OpIMul", ""),
                        wr_fake_case_file(arena, "new-bug", "OpUMod", ""));
}

WR_TEST(a_new_bug_is_reported_although_an_old_one_has_its_key) {
  wr_process_result result = hunt(arena, OLD_BUG, OLD_BUG "; --ccp miscompiles OpUMod");
  assert_exit(result, 1);
  assert_contains(result.output, "reached through --ccp");
  wr_store_entries findings = wr_store_list(arena, wr_test_scratch_path(arena, "out"));
  assert_int_equal(findings.count, 1);
  assert_contains(findings.items[0].signature, "OpUMod");
}

WR_TEST(a_patch_that_fixes_one_bug_and_leaves_another_passes) {
  wr_process_result result = hunt(arena, OLD_BUG "; --ccp breaks OpUMod", OLD_BUG);
  assert_exit(result, 0);
  assert_contains(result.output, "0 findings");
}

WR_TEST(a_patch_that_no_case_is_known_to_reach_is_inconclusive) {
  wr_process_result result = hunt(arena, OLD_BUG, OLD_BUG);
  assert_exit(result, 3);
  assert_contains(result.output, "0 came out differently");
  assert_contains(result.errors, "no case reached it");
}

static void assert_refused(wr_process_result result, const char *message) {
  assert_exit(result, 2);
  assert_contains(result.errors, message);
}

WR_TEST(mistakes_in_the_flags_are_named) {
  write_patch(arena);
  const char *old = wr_fake_toolchain(arena, "old", "");
#define FUZZ(...) WR_RUN_WRINGER("fuzz", "--out", "out", "--runs", "1", __VA_ARGS__)
  assert_refused(FUZZ("--patch", "fix.diff"), "needs --baseline");
  assert_refused(FUZZ("--checkout", "."), "only with --patch");
  assert_refused(FUZZ("--patch", "fix.diff", "--baseline", old, "--engine", "afl"), "engine");
  assert_refused(FUZZ("--patch", "absent", "--baseline", old), "absent: ");
  assert_refused(FUZZ("--patch", "fix.diff", "--baseline", old, "--checkout", "old"),
                 "source/opt/ccp_pass.cpp, which the checkout old does not have");
}

WR_TEST(a_new_pass_is_run_on_the_test_that_the_patch_adds_for_it) {
  const char *module = wr_test_disassemble(arena, wr_case_words(wr_fake_case(arena, "OpUMod", "")));
  const char *test =
      wr_arena_format(arena, "TEST(New, Works) { Run<NewPass>(R\"(%s)\"); }\n", module);
  wr_test_write(arena, "test/opt/new_test.cpp", wr_string_as_bytes(test));
  wr_test_write(arena, "source/opt/optimizer.cpp", wr_string_as_bytes("\"brand-new\"\n"));
  wr_test_write(arena, "new.diff",
                wr_string_as_bytes("+++ b/source/opt/optimizer.cpp\n@@ -0,0 +1 @@\n+x\n"
                                   "+++ b/test/opt/new_test.cpp\n@@ -0,0 +1 @@\n+x\n"));
  wr_process_result result =
      WR_RUN_WRINGER("fuzz", "--patch", "new.diff", "--toolchain",
                     wr_fake_toolchain(arena, "new", "--brand-new crashes OpUMod"), "--baseline",
                     wr_fake_toolchain(arena, "old", ""), "--runs", "1", "--jobs", "1", "--seed",
                     "1", "--prove-effort", "0", "--out", "out", "--json");
  assert_exit(result, 1);
  assert_contains(result.errors, "1 changed and 0 related tests");
  assert_contains(result.output, "--brand-new");
}
