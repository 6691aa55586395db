// What `reduce` keeps of a user's failure, and what it says about it.
#include "core/base/file.h"
#include "core/interpreter/interpreter.h"
#include "tests/reducer/fixtures.h"
#include "tests/support/fake.h"

static const char *fixture(wr_arena *arena, const char *name) {
  return wr_test_source_path(arena, wr_path_join(arena, "tests/cli/reduce", name));
}

static const char *read_output(wr_arena *arena, const char *name) {
  return wr_test_read_text(arena, wr_test_scratch_path(arena, name));
}

// Runs the command on the last line of a summary.
static wr_process_result replay(wr_arena *arena, wr_process_result reduced) {
  assert_exit(reduced, WR_EXIT_OK);
  assert_contains(reduced.output, "\nto see it: ");
  const char *line = strstr(reduced.output, "\nto see it: ") + strlen("\nto see it: ");
  return wr_test_run(arena,
                     WR_STRINGS("sh", "-c", wr_arena_format(arena, "PATH=\"$1:$PATH\"; %s", line),
                                "sh", wr_test_build_path(arena, ".")));
}

WR_TEST(a_wrong_matrix_product_does_not_become_a_wrong_conversion) {
  wr_process_result result =
      WR_RUN_WRINGER("reduce", fixture(arena, "matrix_product.hlsl"), "-o", "s.hlsl");
  if (result.exit_status == WR_EXIT_BAD_INPUT && !wr_test_toolchain_is("2023.1")) skip();
  assert_exit(replay(arena, result), WR_EXIT_FINDING);
  assert_contains(read_output(arena, "s.hlsl"), "*=");
}

static const char *top_frame(wr_arena *arena, const char *path) {
  wr_process_result check = WR_RUN_WRINGER("check", path, "--stage", "frag");
  assert_contains(check.output, "finding: crash");
  return wr_string_first_line(arena, check.output);
}

WR_TEST(a_compiler_that_crashes_keeps_its_stack) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  const char *input = wr_test_shared_path(arena, "workflow/slips_to_other_crash.ps.hlsl");
  assert_exit(WR_RUN_WRINGER("reduce", input, "-o", "s.hlsl", "--crashes", "--", "glslangValidator",
                             "-D", "-V", "-S", "frag", "-e", "main", "{}", "-o", "/dev/null"),
              WR_EXIT_OK);
  assert_string_equal(top_frame(arena, "s.hlsl"), top_frame(arena, input));
  assert_in_range(strlen(read_output(arena, "s.hlsl")), 20, 120);
}

WR_TEST(a_fuzz_target_keeps_its_crash_and_the_other_one_is_saved) {
  if (!wr_process_find_program(arena, "clang")) skip();
  wr_test_write(arena, "in.hlsl", wr_string_as_bytes("x y alpha z beta\n"));
  wr_strings builds = WR_STRINGS("-fsanitize=fuzzer", "-fsanitize=fuzzer,address");
  WR_FOREACH(flag, &builds) {
    assert_exit(wr_test_run(arena, WR_STRINGS("clang", "-O0", *flag, "-x", "c",
                                              fixture(arena, "two_crashes.c.txt"))),
                0);
    wr_process_result result = wr_test_run(
        arena, WR_STRINGS("env", "ASAN_OPTIONS=symbolize=0", "UBSAN_OPTIONS=symbolize=0",
                          wr_test_build_path(arena, "wringer"), "reduce", "in.hlsl", "-o", "s.hlsl",
                          "--crashes", "--", "./a.out"));
    assert_exit(result, WR_EXIT_OK);
    assert_string_equal(read_output(arena, "s.hlsl"), "alpha beta\n");
    assert_contains(result.output, "spoil < first_bug\nto see it: ./a.out s.hlsl\n");
    assert_contains(result.output, "s.hlsl.other1.hlsl: another failure");
    assert_contains(result.output, "spoil < second_bug");
    assert_null(strstr(read_output(arena, "s.hlsl.other1.hlsl"), "alpha"));
  }
}

static void write_module(wr_arena *arena, const char *source_path) {
  wr_words words;
  const wr_case *source = wr_import_file(arena, source_path, &(wr_import_options){0}, NULL, NULL);
  assert_true(wr_export_module(arena, &(wr_toolchain){0}, source, &words, NULL));
  wr_test_write(arena, "in.spv", wr_words_as_bytes(words));
}

WR_TEST(two_runs_that_differ_do_not_come_to_differ_by_an_undefined_value) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  write_module(arena, fixture(arena, "negated_quotient.comp"));
  const char *script = "input=0:0=u32:21,5,0,0; a=$(\"$0\" run \"$1\" --buffer $input) && "
                       "b=$(\"$0\" run \"$1\" --buffer $input --passes -O) && [ \"$a\" != \"$b\" ]";
  wr_process_result result = WR_RUN_WRINGER("reduce", "in.spv", "-o", "s.spvasm", "--", "sh", "-c",
                                            script, wr_test_build_path(arena, "wringer"));
  assert_exit(replay(arena, result), 0);
  assert_contains(read_output(arena, "s.spvasm"), "OpUDiv");
  assert_contains(read_output(arena, "s.spvasm"), "OpSNegate");
}

static void write_shader(wr_arena *arena, const char *body) {
  const char *text = wr_arena_format(
      arena, "#version 450\nlayout(binding = 0) buffer B { uint x, y, r; };\nvoid main() { %s }\n",
      body);
  write_module(arena, wr_test_write(arena, "in.comp", wr_string_as_bytes(text)));
}

static wr_run_status status_of(wr_arena *arena, const char *name) {
  const wr_module *module = wr_module_parse(
      arena, wr_words_from_bytes(arena, wr_test_read(arena, wr_test_scratch_path(arena, name))),
      NULL);
  return wr_program_run(arena, wr_program_load(arena, module, ""), NULL, NULL)->status;
}

WR_TEST(a_command_sees_no_endless_loop_unless_that_is_allowed) {
  write_shader(arena, "for (uint i = 0; i < 3; i++) r += bitCount(x + i);");
  // It wants a loop without a way out, if it can get one.
  const char *script = "spirv-dis \"$1\" > text; grep -q OpLoopMerge text && "
                       "\"$0\" run \"$1\" > /dev/null 2>&1 || { grep -q OpLoopMerge text && "
                       "touch \"$2\"; }";
  const char *mark = wr_test_scratch_path(arena, "saw-undefined");
  const char *wringer = wr_test_build_path(arena, "wringer");
  assert_exit(WR_RUN_WRINGER("reduce", "in.spv", "-o", "s.spv", "--", "sh", "-c", script, wringer,
                             "{}", mark),
              WR_EXIT_OK);
  assert_false(wr_file_exists(mark));
  assert_int_equal(status_of(arena, "s.spv"), WR_RUN_OK);
  assert_exit(WR_RUN_WRINGER("reduce", "in.spv", "-o", "s.spv", "--allow-undefined", "--", "sh",
                             "-c", script, wringer, "{}", mark),
              WR_EXIT_OK);
  assert_true(wr_file_exists(mark));
}

WR_TEST(the_case_of_a_crash_stays_defined_unless_that_is_waived) {
  write_shader(arena, "r = x / (y | 1u);");
  const char *prefix = wr_fake_toolchain(arena, "fake", "--ccp crashes OpUDiv");
  wr_process_result result =
      WR_RUN_WRINGER("reduce", "in.spv", "-o", "s.spv", "--passes=--ccp", "--toolchain", prefix);
  assert_exit(replay(arena, result), WR_EXIT_FINDING);
  assert_contains(result.output, "runs without undefined behaviour");
  assert_int_equal(status_of(arena, "s.spv"), WR_RUN_OK);
  assert_exit(WR_RUN_WRINGER("reduce", "in.spv", "-o", "s.spv", "--passes=--ccp", "--toolchain",
                             prefix, "--allow-undefined"),
              WR_EXIT_OK);
  assert_int_equal(status_of(arena, "s.spv"), WR_RUN_UNDEFINED_BEHAVIOR);
}

WR_TEST(a_bug_that_the_first_one_hid_is_saved_as_a_case) {
  write_shader(arena, "r = x * y; y = x ^ r;");
  const char *prefix =
      wr_fake_toolchain(arena, "fake", "--ccp crashes OpIMul; --ccp breaks OpBitwiseXor");
  wr_process_result result =
      WR_RUN_WRINGER("reduce", "in.spv", "-o", "s.spv", "--passes", "--ccp", "--toolchain", prefix);
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "kept: crash");
  assert_contains(result.output, "s.spv.other1.case: another failure");
  assert_contains(WR_RUN_WRINGER("check", "s.spv.other1.case", "--toolchain", prefix).output,
                  "invalid-output in --ccp");
}

WR_TEST(a_findings_folder_is_an_input_and_is_not_overwritten) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  const char *released =
      wr_test_shared_path(arena, "released/b5e80d7/findings/crash-loop-islcssa-dcd4cc61");
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", "-r", "--no-preserve=mode", released, "found")),
              0);
  assert_exit(replay(arena, WR_RUN_WRINGER("reduce", "found", "-o", "s.spvasm")), WR_EXIT_FINDING);
  assert_exit(replay(arena, WR_RUN_WRINGER("reduce", "found/", "-o", "s.case")), WR_EXIT_FINDING);
  wr_process_result refused = WR_RUN_WRINGER("reduce", "found", "-o", "found/reduced.case");
  assert_exit(refused, WR_EXIT_BAD_INPUT);
  assert_contains(refused.errors, "overwrite");
}
