#include "tests/findings/records/reports.h"
#include "tests/support/test.h"

WR_TEST(records_become_reports_with_the_most_serious_first) {
  wr_records records = {0};
  wr_strings names = WR_STRINGS("code_sink_past_store", "unroll_last_test", "fold_min_signedness",
                                "fold_max_signedness");
  WR_FOREACH(name, &names) {
    const char *path = wr_arena_format(arena, "tests/findings/miscompiles/%s.spvasm", *name);
    assert_true(wr_records_read(arena, wr_test_source_path(arena, path), &records, NULL));
  }
  assert_int_equal(records.count, names.count);
  records.items[2].upstream = "https://example.org/issues/1";
  records.items[2].reach = NULL;
  records.items[3].kind = "hang";
  wr_strings left_out = {0};
  wr_error error;
  if (!wr_records_write_reports(arena, records, wr_test_scratch_path(arena, "out"), (wr_strings){0},
                                &left_out, &error))
    fail_msg("%s", error.message);
  assert_string_equal(wr_strings_join(arena, left_out, " "), "fold_max_signedness");
  const char *list = wr_test_read_text(arena, wr_test_scratch_path(arena, "out/upstream.md"));
  assert_contains(list, "## To file\n\n1. [`unroll_last_test`]");
  assert_contains(list, "\n2. [`code_sink_past_store`]");
  assert_contains(strstr(list, "## Already filed"), "https://example.org/issues/1");
  const char *report = wr_test_scratch_path(arena, "out/findings/unroll_last_test/report.md");
  assert_contains(wr_test_read_text(arena, report), "FullyUnroll drops the last pass");
  assert_contains(wr_test_read_text(arena, report), "## Steps to reproduce under `-O`");
}
