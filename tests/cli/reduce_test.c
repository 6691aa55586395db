#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/spirv/module.h"
#include "tests/reducer/fixtures.h"

#define HAS_BIT_COUNT "spirv-dis \"$1\" | grep -q OpBitCount"

static void write_input(wr_arena *arena) {
  wr_test_write(arena, "in.spv", wr_case_shader(busy_case(arena)));
}

// In the script, $HERE is the test's folder.
static void write_script(wr_arena *arena, const char *body) {
  const char *text =
      wr_arena_format(arena, "#!/bin/sh\nHERE=%s\n%s\n",
                      wr_string_shell_quote(arena, wr_test_scratch_path(arena, ".")), body);
  assert_int_equal(chmod(wr_test_write(arena, "test.sh", wr_string_as_bytes(text)), 0700), 0);
}

static wr_process_result reduce_with(wr_arena *arena, const char *script) {
  write_input(arena);
  write_script(arena, script);
  return WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--", "./test.sh");
}

static wr_words read_words(wr_arena *arena, const char *name) {
  return wr_words_from_bytes(arena, wr_test_read(arena, wr_test_scratch_path(arena, name)));
}

// Checks that out.spv is valid and has the opcode.
static size_t output_size(wr_arena *arena) {
  wr_words words = read_words(arena, "out.spv");
  assert_null(wr_test_validate(arena, words, WR_DEFAULT_TARGET_ENV));
  const wr_module *module = wr_module_parse(arena, words, NULL);
  assert_non_null(wr_module_find(module, SpvOpBitCount));
  return module->instruction_count;
}

static void assert_refused(wr_arena *arena, wr_process_result result, const char *message) {
  assert_exit(result, WR_EXIT_BAD_INPUT);
  assert_contains(result.errors, message);
  assert_false(wr_file_exists(wr_test_scratch_path(arena, "out.spv")));
}

WR_TEST(takes_the_command_line_of_spirv_reduce) {
  write_input(arena);
  write_script(arena, "spirv-val \"$1\" || touch \"$HERE/saw-invalid\"\n" HAS_BIT_COUNT);
  assert_exit(WR_RUN_WRINGER("reduce", "--step-limit=1000", "--temp-file-prefix=t_",
                             "--fail-on-validation-error", "--scalar-block-layout", "in.spv", "-o",
                             "out.spv", "./test.sh"),
              WR_EXIT_OK);
  assert_int_equal(output_size(arena), 13);
  assert_false(wr_file_exists(wr_test_scratch_path(arena, "saw-invalid")));
}

WR_TEST(a_script_with_relative_paths_runs_in_our_folder) {
  wr_process_result result = reduce_with(arena, "test -f in.spv && " HAS_BIT_COUNT);
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.errors, "current folder");
  assert_int_equal(output_size(arena), 13);
}

WR_TEST(a_command_that_passes_without_its_relative_path_still_gets_it) {
  write_input(arena);
  write_script(arena, "! { " HAS_BIT_COUNT "; }");
  assert_exit(WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--", "sh", "-c",
                             "! ./test.sh \"$1\"", "sh"),
              WR_EXIT_OK);
  assert_int_equal(output_size(arena), 13);
}

WR_TEST(a_flaky_command_is_asked_again) {
  wr_process_result result =
      reduce_with(arena, "echo >> \"$HERE/runs\"\n"
                         "test $(($(wc -l < \"$HERE/runs\") % 3)) = 0 && " HAS_BIT_COUNT);
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.errors, "flaky");
  assert_int_equal(output_size(arena), 13);
}

WR_TEST(a_yes_that_the_command_takes_back_does_not_lose_the_bug) {
  assert_exit(reduce_with(arena, "echo >> \"$HERE/runs\"\n"
                                 "test $(wc -l < \"$HERE/runs\") -ge 8 && ! { " HAS_BIT_COUNT
                                 "; } && mkdir \"$HERE/lied\" && exit 0\n" HAS_BIT_COUNT),
              WR_EXIT_OK);
  assert_true(wr_folder_exists(wr_test_scratch_path(arena, "lied")));
  assert_int_equal(output_size(arena), 13);
}

WR_TEST(jobs_with_a_command_give_the_same_result) {
  assert_exit(reduce_with(arena, "spirv-dis \"$1\" -o text && grep -q OpBitCount text"),
              WR_EXIT_OK);
  assert_exit(WR_RUN_WRINGER("reduce", "in.spv", "-o", "3.spv", "--jobs=3", "--", "sh", "test.sh"),
              WR_EXIT_OK);
  assert_true(wr_words_equal(read_words(arena, "out.spv"), read_words(arena, "3.spv")));
}

WR_TEST(shortcuts_need_no_script) {
  wr_test_write(arena, "in.hlsl", wr_string_as_bytes("void f() {\n  a(); bad(1 + 2);\n}\n"));
  static const char *const rows[][2] = {
      {"--prints=b.d", "cat {}"},
      {"--exits=7", "grep -q bad {} && exit 7"},
      {"--crashes", "grep -q bad {} && kill -SEGV $$; kill -ABRT $$"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    assert_exit(WR_RUN_WRINGER("reduce", "in.hlsl", "-o", "out.hlsl", rows[i][0], "--", "sh", "-c",
                               rows[i][1]),
                WR_EXIT_OK);
    const char *text = wr_test_read_text(arena, wr_test_scratch_path(arena, "out.hlsl"));
    assert_string_equal(wr_strings_join(arena, wr_string_split(arena, text, " \n"), " "), "bad");
  }
}

WR_TEST(an_invalid_module_shrinks_to_its_bad_instruction) {
  wr_words words = wr_case_words(busy_case(arena));
  WR_PUSH(arena, &words, 1U << SpvWordCountShift | 0xfffe);
  wr_test_write(arena, "in.spv", wr_words_as_bytes(words));
  assert_exit(WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--prints", "opcode: 65534", "--",
                             "spirv-dis"),
              WR_EXIT_OK);
  assert_int_equal(read_words(arena, "out.spv").count, WR_HEADER_WORDS + 1);
}

WR_TEST(text_that_does_not_assemble_shrinks_as_text) {
  const char *text = wr_test_disassemble(arena, wr_case_words(busy_case(arena)));
  wr_test_write(arena, "in.spvasm",
                wr_string_as_bytes(wr_arena_format(arena, "%s%%x = OpWrong %%a 1 2\n", text)));
  assert_exit(WR_RUN_WRINGER("reduce", "in.spvasm", "-o", "out.spvasm", "--prints", "'OpWrong'",
                             "--", "spirv-as"),
              WR_EXIT_OK);
  assert_in_range(wr_test_read(arena, wr_test_scratch_path(arena, "out.spvasm")).size, 7, 12);
}

WR_TEST(bad_tests_are_diagnosed) {
  assert_refused(arena, reduce_with(arena, "true"), "even an empty shader");
  assert_refused(arena, reduce_with(arena, "echo no such tool >&2; exit 3"),
                 "exited with 3, and printed: no such tool");
  assert_refused(arena, reduce_with(arena, "mkdir \"$HERE/once\""), "flaky");
  assert_refused(arena, WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--", "./absent"),
                 "cannot run");
  assert_refused(arena,
                 WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--prints", "(", "--", "cat"),
                 "regular expression");
  assert_refused(arena,
                 WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--timeout=0.1", "--", "sh",
                                "-c", "sleep 100"),
                 "ran out of time");
}

WR_TEST(bad_usage_and_input_lose_nothing) {
  write_input(arena);
  assert_refused(arena, WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--passes", ""),
                 "no bug");
  assert_refused(arena, WR_RUN_WRINGER("reduce", "in.spv", "-o", "./in.spv"), "overwrite");
  assert_refused(arena, WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.hlsl"), "cannot be written");
  assert_refused(arena, WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--crashes"),
                 "needs a command");
  assert_refused(arena, WR_RUN_WRINGER("reduce", "in.spv", "-o", "out.spv", "--target-function=1"),
                 "no function %1");
  wr_bytes whole = wr_case_shader(busy_case(arena));
  assert_true(wr_bytes_equal(wr_test_read(arena, wr_test_scratch_path(arena, "in.spv")), whole));
  wr_test_write(arena, "cut.spv", (wr_bytes){whole.data, 24});
  assert_refused(arena, WR_RUN_WRINGER("reduce", "cut.spv", "-o", "out.spv"), "cut.spv: word 5");
}

WR_TEST(a_bare_module_still_fails_with_the_flags_that_were_given) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  const char *passes = "--ssa-rewrite --ccp --loop-unroll-partial=2";
  assert_exit(WR_RUN_WRINGER("reduce",
                             wr_test_shared_path(arena, "reduce-cases/partial-unroll.spv"), "-o",
                             "out.spvasm", "--passes", passes),
              WR_EXIT_OK);
  wr_process_result check = WR_RUN_WRINGER("check", "out.spvasm", "--passes", passes);
  assert_exit(check, WR_EXIT_FINDING);
  assert_contains(check.output, "crash");
}

// For what another process does in its own time.
#define WAIT_UNTIL(condition) \
  for (int tries_ = 0; !(condition); tries_++, usleep(10000)) assert_true(tries_ < 12000)

static bool is_empty(wr_arena *arena, const char *folder) {
  wr_strings entries = {0};
  return wr_folder_list(arena, folder, &entries, NULL) && !entries.count;
}

// Once the module has shrunk, the script starts a daemon and waits for ever. Returns the wait
// status.
static int interrupt_with(wr_arena *arena, int signal) {
  write_input(arena);
  write_script(arena, HAS_BIT_COUNT " || exit 1\n"
                                    "cmp -s \"$HERE/in.spv\" \"$HERE/out.spv\" && exit 0\n"
                                    "test -f \"$HERE/out.spv\" || exit 0\n"
                                    "setsid sleep 1000 &\n"
                                    "echo $! $$ > ids && mv ids \"$HERE\" && sleep 1000");
  const char *temporary = wr_test_scratch_path(arena, "tmp");
  assert_true(wr_folder_create(temporary, NULL));
  wr_command command = {WR_STRINGS(wr_test_build_path(arena, "wringer"), "reduce", "in.spv", "-o",
                                   "out.spv", "--timeout=1000", "--", "./test.sh"),
                        WR_STRINGS(wr_arena_format(arena, "TMPDIR=%s", temporary)),
                        wr_test_scratch_path(arena, ".")};
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC), status = 0;
  pid_t reducer = wr_process_start(&command, nowhere, nowhere, NULL);
  close(nowhere);
  assert_true(reducer > 0);
  const char *ids_path = wr_test_scratch_path(arena, "ids");
  WAIT_UNTIL(wr_file_exists(ids_path));
  kill(-reducer, signal);
  waitpid(reducer, &status, 0);

  wr_strings ids = wr_string_split(arena, wr_test_read_text(arena, ids_path), " \n");
  assert_int_equal(ids.count, 2);
  WR_FOREACH(id, &ids) WAIT_UNTIL(kill((pid_t)strtol(*id, NULL, 10), 0) && errno == ESRCH);
  WAIT_UNTIL(is_empty(arena, temporary));
  assert_true(output_size(arena) <
              wr_module_parse(arena, read_words(arena, "in.spv"), NULL)->instruction_count);
  return status;
}

WR_TEST(ctrl_c_keeps_the_best_and_leaves_nothing_behind) {
  assert_int_equal(interrupt_with(arena, SIGINT), 0);
}

WR_TEST(kill_9_keeps_the_best_and_leaves_nothing_behind) {
  assert_true(WIFSIGNALED(interrupt_with(arena, SIGKILL)));
}
