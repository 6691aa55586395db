#include "fuzzers/patch/diff.h"

#include "tests/support/test.h"

// "path first+count ...", with a '?' behind an edit that changes no code.
static const char *summary_of(wr_arena *arena, const char *text) {
  wr_diff diff = {0};
  wr_error error;
  if (!wr_diff_parse(arena, text, &diff, &error)) return wr_arena_string(arena, error.message);
  wr_strings words = {0};
  WR_FOREACH(file, &diff) {
    WR_PUSH(arena, &words, file->path);
    WR_FOREACH(edit, &file->edits)
      WR_PUSH(
          arena, &words,
          wr_arena_format(arena, "%u+%u%s", edit->first, edit->count, edit->is_code ? "" : "?"));
  }
  return wr_strings_join(arena, words, " ");
}

WR_TEST(edits_have_the_same_lines_with_and_without_context) {
  assert_string_equal(summary_of(arena, "--- a/x.cpp\n+++ b/x.cpp\n@@ -3,6 +3,6 @@ f() {\n"
                                        " a\n-b\n+c\n+d\n e\n\n-f\n g\n"),
                      "x.cpp 4+2 8+0");
  assert_string_equal(
      summary_of(arena, "+++ b/x.cpp\n@@ -4 +4,2 @@\n-b\n+c\n+d\n@@ -7 +7,0 @@\n-f\n"),
      "x.cpp 4+2 8+0");
}

WR_TEST(comments_are_no_code_and_a_line_may_look_like_a_header) {
  assert_string_equal(summary_of(arena, "+++ b/a b.h\t2026-01-01\r\n@@ -1 +1,2 @@\r\n-// old\r\n"
                                        "+#include <map>\r\n+\r\n@@ -5,0 +7 @@\n+++ i;\n"
                                        "\\ No newline at end of file\n"
                                        "--- a/gone.h\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"),
                      "a b.h 1+2? 7+1");
}

WR_TEST(a_broken_diff_is_refused_with_its_line) {
  assert_contains(summary_of(arena, "hello\n"), "no unified diff");
  assert_contains(summary_of(arena, "@@ -1 +1 @@\n"), "line 1: no '+++' line");
  assert_contains(summary_of(arena, "+++ b/x\n@@ -1 +x @@\n"), "line 2: the hunk does not start");
  assert_contains(summary_of(arena, "+++ b/x\n@@ -1 +1,99999999999 @@\n"), "line 2: ");
  assert_contains(summary_of(arena, "+++ b/x\n@@ -1 +1 @@\n+a\n+b\n"),
                  "line 4: the hunk has other");
  assert_contains(summary_of(arena, "+++ b/x\n@@ -1 +1,2 @@\n+a\n"), "ends inside a hunk");
  assert_contains(summary_of(arena, "+++ b/../x\n"), "no path inside a source tree");
}

WR_TEST(a_removal_touches_only_a_range_that_goes_on_around_it) {
  wr_changed_file file = {"x", {(wr_edit[]){{10, 2}, {20, 0}}, 2}};
  assert_false(wr_changed_file_touches(&file, 1, 9));
  assert_true(wr_changed_file_touches(&file, 11, 11));
  assert_false(wr_changed_file_touches(&file, 12, 19));
  assert_true(wr_changed_file_touches(&file, 19, 20));
  assert_false(wr_changed_file_touches(&file, 20, 30));
}
