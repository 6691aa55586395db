// An excuse is for one bug, never for the case that shows it.
#include "triage/known.h"

#include "core/base/file.h"
#include "tests/support/fake.h"

static wr_known suppressing(wr_arena *arena, const char *lines) {
  wr_known known = {0};
  assert_true(wr_suppressions_read(arena, wr_test_write(arena, "known", wr_string_as_bytes(lines)),
                                   &known.suppressions, NULL));
  return known;
}

static const wr_verdict *look_past(wr_arena *arena, const wr_known *known, const char *bugs,
                                   const wr_case *test_case) {
  wr_worker_settings tested = wr_fake_worker(bugs);
  wr_verdict *first = wr_judge_safely(arena, &tested, test_case);
  assert_true(wr_verdict_is_finding(first));
  return wr_known_look_past(arena, known, &tested, test_case, first);
}

WR_TEST(what_lies_behind_a_suppressed_bug_is_found) {
  static const struct {
    const char *bugs, *opcodes, *passes, *lines, *key;
  } rows[] = {
      {"--ccp miscompiles", "OpIMul OpIAdd", "--ccp", "miscompile | --ccp | OpIMul", ""},
      {"--ccp miscompiles;--ccp miscompiles OpIAdd", "OpIMul OpIAdd", "--ccp",
       "miscompile | --ccp | OpIMul", "miscompile | --ccp"},
      {"--ccp miscompiles;--ccp miscompiles OpIAdd", "OpIMul OpIAdd", "--ccp",
       "miscompile | --ccp | OpIMul*\nmiscompile | --ccp | OpIAdd*", ""},
      {"--ccp miscompiles;--code-sink breaks OpIAdd", "OpIMul OpIAdd", "--ccp --code-sink",
       "miscompile | --ccp", "invalid-output | --code-sink"},
      {"--merge-blocks crashes;--ccp miscompiles", "OpIMul", "-O", "crash | --merge-blocks",
       "miscompile | --ccp"},
      {"--ccp crashes;--ccp miscompiles OpIAdd", "OpIMul OpIMul OpIAdd", "--ccp", "crash | --ccp",
       "miscompile | --ccp"},
      {"--ccp breaks;--ccp miscompiles OpIAdd", "OpIAdd OpIMul", "--ccp", "invalid-output",
       "miscompile | --ccp"},
      {"--ccp crashes", "OpIMul OpIMul OpIAdd", "-O", "crash | --ccp", ""},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_known known = suppressing(arena, rows[i].lines);
    const wr_verdict *verdict = look_past(arena, &known, rows[i].bugs,
                                          wr_fake_case(arena, rows[i].opcodes, rows[i].passes));
    if (*rows[i].key ? !wr_string_starts_with(wr_verdict_key(arena, verdict), rows[i].key)
                     : verdict->outcome != WR_OUTCOME(OK))
      fail_msg("row %zu: %s", i, verdict->reason);
  }
}

WR_TEST(a_pass_is_checked_behind_a_known_bug_of_the_front_end) {
  wr_case *source = wr_case_create(arena);
  source->language = WR_LANGUAGE(HLSL);
  wr_case_set_shader(source, wr_string_as_bytes("RWStructuredBuffer<uint> b;\n"
                                                "[numthreads(1, 1, 1)] void main() {\n"
                                                "  b[4] = b[5] * b[6];\n"
                                                "  b[0] = mad(b[1], b[2], b[3]);\n}"));
  wr_known known = suppressing(arena, "invalid-output | glslang");
  assert_string_equal(wr_verdict_culprit(look_past(arena, &known, "--ccp crashes", source)),
                      "--ccp");
}

WR_TEST(a_baseline_excuses_only_the_bug_that_it_has) {
  const char *both = "--ccp miscompiles;--ccp miscompiles OpIAdd";
  static const char *const orders[] = {"OpIMul OpIAdd", "OpIAdd OpIMul"};
  wr_known one = {.baseline = wr_fake_toolchain(arena, "one", "--ccp miscompiles")};
  wr_known two = {.baseline = wr_fake_toolchain(arena, "two", both)};
  for (size_t i = 0; i < WR_COUNT_OF(orders); i++) {
    const wr_case *test_case = wr_fake_case(arena, orders[i], "--ccp");
    assert_true(wr_verdict_is_finding(look_past(arena, &one, both, test_case)));
    assert_int_equal(look_past(arena, &two, both, test_case)->outcome, WR_OUTCOME(OK));
    // The patch has fixed one of the two.
    assert_int_equal(look_past(arena, &two, "--ccp miscompiles", test_case)->outcome,
                     WR_OUTCOME(OK));
  }
}

static const char *sample(wr_arena *arena, const char *name) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  return wr_test_source_path(arena, wr_path_join(arena, "tests/triage/workflow", name));
}

WR_TEST(a_real_fold_does_not_hide_another) {
  wr_process_result result =
      WR_RUN_WRINGER("check", sample(arena, "two_bugs_one_pass.spvasm"), "--passes", "--ccp",
                     "--suppressions", sample(arena, "clamp.suppressions"));
  assert_exit(result, 1);
  assert_contains(result.output, "word 1: expected 15 ");
  result =
      WR_RUN_WRINGER("triage", sample(arena, "mostly-known"), "--passes", "--ccp", "--jobs", "1",
                     "--suppressions", sample(arena, "clamp.suppressions"), "--out", "out");
  assert_exit(result, 1);
  assert_contains(result.output, "1 added, 14 suppressed");
  assert_contains(result.output, "miscompiles OpSMod of constants");
}

WR_TEST(a_real_pass_does_not_hide_the_next) {
  wr_process_result result = WR_RUN_WRINGER("check", sample(arena, "two_bugs_two_passes.spvasm"),
                                            "--passes", "--ccp --simplify-instructions",
                                            "--suppressions", sample(arena, "ccp.suppressions"));
  assert_exit(result, 1);
  assert_contains(result.output, "in --simplify-instructions: buffer 0:0, word 1:");
}

WR_TEST(a_real_baseline_with_another_bug_excuses_nothing) {
  wr_process_result result =
      WR_RUN_WRINGER("check", sample(arena, "baseline_has_other_bug.spvasm"), "--passes", "--ccp",
                     "--baseline", wr_test_newest_toolchain(arena));
  assert_exit(result, 1);
  assert_contains(result.output, "word 0: expected 15 ");
}

WR_TEST(a_bug_that_needs_no_operation_is_looked_past_too) {
  const wr_case *test_case = wr_test_case(arena, wr_test_shader_path(arena, "double"), "--ccp");
  wr_known known = suppressing(arena, "crash | --ccp");
  const char *bugs = "--ccp crashes OpName;--ccp miscompiles";
  assert_string_equal(wr_verdict_key(arena, look_past(arena, &known, bugs, test_case)),
                      "miscompile | --ccp");
}
