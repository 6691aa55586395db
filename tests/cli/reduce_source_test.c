// `reduce` on source as it lies in a project.
#include "core/base/file.h"
#include "tests/support/test.h"

static const char *fixture(wr_arena *arena, const char *name) {
  return wr_test_source_path(arena, wr_path_join(arena, "tests/cli/reduce", name));
}

static const char *read_output(wr_arena *arena, const char *name) {
  return wr_test_read_text(arena, wr_test_scratch_path(arena, name));
}

static void assert_is_the_bare_switch(wr_arena *arena, wr_process_result result) {
  assert_exit(result, WR_EXIT_OK);
  const char *text = read_output(arena, "s.frag");
  if (strchr(text + 1, '#') || !strstr(text, "switch") || strlen(text) > 110) fail_msg("%s", text);
}

// Each run of the stock compiler is slow, so this leaves the rest to the next test.
WR_TEST(a_command_that_crashes_on_an_included_file_gets_one_file) {
  const char *prefix = wr_test_newest_toolchain(arena);
  const char *input = fixture(arena, "include-crash/sh/crash.frag");
  if (WR_RUN_WRINGER("check", input, "--toolchain", prefix).exit_status != WR_EXIT_FINDING) skip();
  assert_exit(WR_RUN_WRINGER("reduce", input, "-o", "s.frag", "--step-limit=4", "--crashes", "--",
                             wr_path_join(arena, prefix, "bin/glslang"), "-V", "--target-env",
                             "vulkan1.2", "{}", "-o", "/dev/null"),
              WR_EXIT_OK);
  assert_null(strstr(read_output(arena, "s.frag"), "#include"));
  assert_exit(WR_RUN_WRINGER("check", "s.frag", "--toolchain", prefix), WR_EXIT_FINDING);
}

WR_TEST(a_crash_in_a_macro_ends_as_one_small_file) {
  wr_strings names = WR_STRINGS("include-crash/sh/crash.frag", "glsl_stays_large.frag");
  WR_FOREACH(name, &names) {
    if (!strstr(WR_RUN_WRINGER("check", fixture(arena, *name)).output, "crash in glslang")) skip();
    assert_is_the_bare_switch(arena,
                              WR_RUN_WRINGER("reduce", fixture(arena, *name), "-o", "s.frag"));
  }
}

static void write_project(wr_arena *arena) {
  wr_test_write(
      arena, "inc/math.glsl",
      wr_string_as_bytes("\xef\xbb\xbf#ifndef MATH\r\n#define MATH\r\n#ifdef FAST\r\n"
                         "#define SCALE(v) (v * y)\r\n#else\r\n#define SCALE(v) (v + y)\r\n"
                         "#endif\r\n#endif\r\n"));
  wr_test_write(
      arena, "src/in.comp",
      wr_string_as_bytes("#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                         "layout(binding = 0) buffer B { uint x, y, r, s; };\n"
                         "#include \"math.glsl\"\n"
                         "void main() { s = x - 1u; r = SCALE(x) ^ s; }\n"));
}

WR_TEST(the_include_folders_and_macros_of_the_command_count) {
  write_project(arena);
  // Preprocessing alone is much quicker, and the reducer itself keeps the shader a program.
  const char *script = "glslangValidator -E -Iinc -DFAST \"$1\" | grep -q ' [*]'";
  assert_exit(WR_RUN_WRINGER("reduce", "src/in.comp", "-o", "s.comp", "--step-limit=15", "--", "sh",
                             "-c", script, "sh"),
              WR_EXIT_OK);
  assert_null(strchr(read_output(arena, "s.comp") + 1, '#'));
  assert_contains(read_output(arena, "s.comp"), "*");
  assert_exit(wr_test_run(arena, WR_STRINGS("glslangValidator", "-V", "s.comp")), 0);
}

WR_TEST(a_bug_that_needs_an_included_file_keeps_that_file) {
  write_project(arena);
  assert_exit(WR_RUN_WRINGER("reduce", "src/in.comp", "-Iinc", "-DFAST", "-o", "s.comp",
                             "--step-limit=3", "--", "grep", "-q", "#include"),
              WR_EXIT_OK);
  assert_contains(read_output(arena, "s.comp"), "#include");
  assert_exit(WR_RUN_WRINGER("run", "s.comp.case"), WR_EXIT_OK);
}

WR_TEST(a_bug_in_a_pass_gives_both_the_source_and_its_module) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  static const char *const rows[][2] = {{"s.comp", "s.comp.spvasm"}, {"s.spv", "s.spv.glsl"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_process_result result =
        WR_RUN_WRINGER("reduce", fixture(arena, "negated_quotient.comp"), "-o", rows[i][0]);
    assert_exit(result, WR_EXIT_OK);
    assert_contains(result.output, wr_arena_format(arena, "%s: the same bug in ", rows[i][1]));
    for (size_t k = 0; k < 2; k++)
      assert_contains(WR_RUN_WRINGER("check", rows[i][k]).output, "finding: miscompile");
  }
  assert_null(strstr(read_output(arena, "s.comp.spvasm"), "OpName"));
}
