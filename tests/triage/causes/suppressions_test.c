#include "triage/causes/suppressions.h"

#include "tests/support/test.h"

static wr_suppressions read_list(wr_arena *arena, const char *text) {
  wr_suppressions list = {0};
  wr_error error;
  if (!wr_suppressions_read(arena, wr_test_write(arena, "known", wr_string_as_bytes(text)), &list,
                            &error))
    fail_msg("%s", error.message);
  return list;
}

WR_TEST(a_pattern_covers_whole_parts_of_a_signature) {
  static const struct {
    const char *pattern, *signature;
    bool covers;
  } rows[] = {
      {"crash | --ccp | Fold", "crash | --ccp | Fold", true},
      {"crash | --ccp", "crash | --ccp | Fold", true},
      {"crash | --ccp | Fold", "crash | --ccp", false},
      {"crash | --loop-unroll", "crash | --loop-unroll-partial", false},
      {"miscompile | --ccp | Min", "miscompile | --simplify-instructions | Min", true},
      {"miscompile | --ccp | volatile", "miscompile | --ccp | aliased volatile OpIAdd", true},
      {"miscompile | --ccp | volatile", "miscompile | --ccp | aliased OpIAdd", false},
      {"miscompile | --ccp | OpIAdd", "miscompile | --ccp | volatile OpIAdd", false},
      {"miscompile | --ccp | OpIAdd", "miscompile | --ccp | spec-id OpIAdd", true},
      {"miscompile | --ccp | OpIAdd", "miscompile | --ccp | OpIAdd OpISub", false},
      {"miscompile | --loop-unroll | volatile", "miscompile | --loop-unroll | volatile OpLoad",
       true},
      {"miscompile | --loop-unroll | volatile OpLoad", "miscompile | --loop-unroll | volatile",
       false},
      {"crash | --loop-*", "crash | --loop-unroll-partial | Fold", true},
      {"* | --ccp", "hang | --ccp", true},
      {"* | --ccp", "hang | --cfg-cleanup", false},
      {"* | * | *OpUDiv*", "miscompile | --ccp | OpSNegate OpUDiv", true},
      {"* | * | *OpUDiv", "miscompile | --ccp | OpUDiv OpUMod", false},
      {"  crash|--ccp ", "crash | --ccp", true},
      {"invalid-output | --ccp | ID # [x] ?", "invalid-output | --ccp | ID # [x] ?", true},
      {"crash | --ccp | operator||", "crash | --ccp | operator||", true},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    if (!wr_suppressions_match(read_list(arena, rows[i].pattern),
                               wr_suppression_parse(arena, rows[i].signature)) == rows[i].covers)
      fail_msg("'%s' against '%s'", rows[i].pattern, rows[i].signature);
  }
}

WR_TEST(only_a_pattern_that_goes_on_from_the_key_needs_a_reduction) {
  wr_suppressions list = read_list(arena, "miscompile | --ccp | OpUDiv");
  assert_true(
      wr_suppressions_may_match(list, wr_suppression_parse(arena, "miscompile | --ccp")->symptom));
  assert_false(
      wr_suppressions_may_match(list, wr_suppression_parse(arena, "miscompile | --cc")->symptom));
  assert_false(
      wr_suppressions_may_match(list, wr_suppression_parse(arena, "crash | --ccp")->symptom));
}

WR_TEST(a_file_from_windows_with_comments_is_read) {
  wr_suppressions list = read_list(arena, "\xef\xbb\xbf# Filed.\r\n\r\nhang | --ccp\r\n  # Too.");
  assert_int_equal(list.count, 1);
  assert_string_equal(list.items[0].line, "hang | --ccp");
}

WR_TEST(a_file_in_utf_16_with_carriage_returns_alone_is_read) {
  static const uint8_t saved[] = "\xff\xfe#\0\r\0h\0a\0n\0g\0\r";
  const char *path = wr_test_write(arena, "known", (wr_bytes){saved, sizeof saved});
  wr_suppressions list = {0};
  assert_true(wr_suppressions_read(arena, path, &list, NULL));
  assert_non_null(wr_suppressions_match(list, wr_suppression_parse(arena, "hang | --ccp")));
}

WR_TEST(a_line_that_can_match_nothing_is_refused_with_its_number) {
  const char *path = wr_test_write(arena, "known", wr_string_as_bytes("crash\n\ncrsh | --ccp\n"));
  wr_error error;
  assert_false(wr_suppressions_read(arena, path, &(wr_suppressions){0}, &error));
  assert_contains(error.message, "known:3: ");
}
