#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/test.h"

WR_TEST(writing_through_a_link_keeps_the_link_and_leaves_nothing_behind) {
  const char *target = wr_test_write(arena, "target", wr_string_as_bytes("old"));
  const char *link = wr_test_scratch_path(arena, "link");
  assert_int_equal(symlink(target, link), 0);
  assert_true(wr_file_write(link, wr_string_as_bytes("new"), NULL));
  assert_string_equal(wr_test_read_text(arena, target), "new");
  assert_string_equal(wr_test_run(arena, WR_STRINGS("ls", "-A")).output, "link\ntarget\n");
}

WR_TEST(file_errors_name_the_path_and_the_cause) {
  wr_error error;
  wr_bytes contents;
  assert_false(wr_file_read(arena, "/no/such/file", &contents, &error));
  assert_string_equal(error.message, "/no/such/file: cannot open: No such file or directory");
  assert_false(wr_file_write("/dev/full", wr_string_as_bytes("x"), &error));
  assert_contains(error.message, "No space left");
  const char *huge = wr_test_write(arena, "huge", (wr_bytes){0});
  assert_int_equal(truncate(huge, WR_FILE_SIZE_LIMIT + 1), 0);
  assert_false(wr_file_read(arena, huge, &contents, &error));
  assert_contains(error.message, "larger than the limit");
}

WR_TEST(a_process_gives_its_output_status_and_signal) {
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS("sh", "-c", "echo out; echo err >&2; exit 3"));
  assert_string_equal(result.output, "out\n");
  assert_string_equal(result.errors, "err\n");
  assert_int_equal(result.exit_status, 3);
  assert_int_equal(wr_test_run(arena, WR_STRINGS("sh", "-c", "kill -SEGV $$")).signal, SIGSEGV);
  wr_error error;
  assert_false(
      wr_process_run(arena, &(wr_command){WR_STRINGS("no-such-program")}, &result, &error));
  assert_contains(error.message, "no-such-program: cannot run");
}

static bool is_running(wr_arena *arena, long process) {
  wr_bytes status;
  return wr_file_read(arena, wr_arena_format(arena, "/proc/%ld/stat", process), &status, NULL) &&
         !strstr((const char *)status.data, ") Z ");
}

WR_TEST(a_time_limit_ends_the_process_and_its_children) {
  wr_command command = {WR_STRINGS("sh", "-c", "sleep 600 & echo $!; wait"), .timeout_seconds = 1};
  wr_process_result result;
  assert_true(wr_process_run(arena, &command, &result, NULL));
  assert_true(result.timed_out);
  long sleeper = strtol(result.output, NULL, 10);
  for (int i = 0; i < 1000 && is_running(arena, sleeper); i++) usleep(10000);
  assert_false(is_running(arena, sleeper));
}

WR_TEST(a_quoted_word_reaches_the_shell_unchanged) {
  const char *word = "it's $(not) `run` \"ever\"\n*";
  const char *script = wr_arena_format(arena, "printf %%s %s", wr_string_shell_quote(arena, word));
  assert_string_equal(wr_test_run(arena, WR_STRINGS("sh", "-c", script)).output, word);
}

WR_TEST(printable_text_has_no_escapes_and_no_broken_characters) {
  assert_string_equal(wr_string_printable(arena, "a\x1b[2J\xff\xc0\x80 caf\xc3\xa9\n\xe2\x82"),
                      "a?[2J??\? caf\xc3\xa9\n??");
}
