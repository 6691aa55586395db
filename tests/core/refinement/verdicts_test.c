// The samples in the shared folder of what each of the three answers must mean.
#include "core/base/file.h"
#include "tests/support/test.h"

enum { AREA_COLUMN, TOOLS_COLUMN, ARGUMENTS_COLUMN, STATUSES_COLUMN, WHY_COLUMN };

WR_TEST(each_sample_for_the_linked_tools_has_its_status_without_the_prover) {
  const char *folder = wr_test_shared_path(arena, "verdicts");
  const char *tools = wr_test_toolchain_is("2023.1")   ? "debian"
                      : wr_test_toolchain_is("2026.4") ? "newest"
                                                       : NULL;
  if (!tools) skip();
  wr_test_rows rows = wr_test_read_table(arena, wr_path_join(arena, folder, "index.tsv"));
  wr_text failures = {.arena = arena};
  size_t checked = 0;
  WR_FOREACH(row, &rows) {
    const char *const *fields = row->items;
    bool is_oracle = !strcmp(fields[AREA_COLUMN], "oracle");
    // The HLSL samples test the evaluator, which is the same with any tools.
    if (is_oracle ? strcmp(fields[TOOLS_COLUMN], tools) : strcmp(fields[AREA_COLUMN], "hlsl"))
      continue;
    const char *line = wr_arena_format(arena, "%s%s", fields[ARGUMENTS_COLUMN],
                                       is_oracle ? " --prove-effort 0" : "");
    wr_command command = {wr_string_split(arena, line, " "), .folder = folder};
    WR_INSERT_AT(arena, &command.arguments, 0, wr_test_build_path(arena, "wringer"));
    wr_process_result result = {0};
    assert_true(wr_process_run(arena, &command, &result, NULL));
    if (!strchr(fields[STATUSES_COLUMN], '0' + result.exit_status))
      wr_text_format(&failures, "%s: %s\n%s%s", line, fields[WHY_COLUMN], result.output,
                     result.errors);
    checked++;
  }
  assert_string_equal(wr_text_string(&failures), "");
  assert_true(checked >= 20);
}
