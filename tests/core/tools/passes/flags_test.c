#include "core/tools/passes/flags.h"
#include "tests/support/test.h"

static const char *parsed(wr_arena *arena, const char *text) {
  wr_strings flags = {0};
  wr_error error;
  return wr_pass_flags_parse(arena, text, &flags, &error) ? wr_strings_join(arena, flags, "|")
                                                          : wr_arena_string(arena, error.message);
}

WR_TEST(an_argument_joins_its_flag) {
  assert_string_equal(parsed(arena, " -O  --loop-fission 5 --ccp"), "-O|--loop-fission=5|--ccp");
  assert_string_equal(parsed(arena, "--set-spec-const-default-value \"1:2 3:4\""),
                      "--set-spec-const-default-value=1:2 3:4");
  assert_string_equal(parsed(arena, ""), "");
}

WR_TEST(printed_flags_parse_back) {
  wr_strings flags = WR_STRINGS("--ccp", "--convert-to-sampled-image=0:1 0:2");
  assert_string_equal(parsed(arena, wr_pass_flags_print(arena, flags)),
                      wr_strings_join(arena, flags, "|"));
}

WR_TEST(a_configuration_file_may_have_comments_and_come_from_windows) {
  const char *path = wr_test_write(
      arena, "o.cfg",
      wr_string_as_bytes("\xef\xbb\xbf# it's mine\r\n--ccp\r\n\r\n--loop-fusion 9 # why\r\n"));
  assert_string_equal(parsed(arena, wr_arena_format(arena, "-Os -Oconfig=%s", path)),
                      "-Os|--ccp|--loop-fusion=9");
}

WR_TEST(mistakes_are_named) {
  assert_contains(parsed(arena, "ccp"), "'ccp' is not a flag");
  assert_contains(parsed(arena, "--a='1"), "character 5: the quote is never closed");
  assert_contains(parsed(arena, "-Oconfig=/no/file"), "/no/file: cannot open");
  const char *path = wr_test_write(arena, "self.cfg", wr_string_as_bytes("-Oconfig=self.cfg"));
  assert_contains(parsed(arena, wr_arena_format(arena, "-Oconfig=%s", path)),
                  "self.cfg: -Oconfig cannot be used inside");
}
