// The oracle on known bugs and on real shaders, with inputs of its own choice.
#include "core/base/file.h"
#include "tests/support/test.h"

enum { FILE_COLUMN, KIND_COLUMN, PASSES_COLUMN, FAILS_ON_COLUMN };

// `release` is the table's name for the tools under `prefix`, which is NULL for the linked ones.
static void check_known_bugs(wr_arena *arena, const char *release, const char *prefix) {
  const char *folder = wr_test_shared_path(arena, "known-bugs");
  wr_test_rows rows = wr_test_read_table(arena, wr_path_join(arena, folder, "index.tsv"));
  size_t checked = 0;
  WR_FOREACH(row, &rows) {
    const char *const *fields = row->items;
    if (!wr_string_ends_with(fields[FILE_COLUMN], ".spvasm")) continue;
    const char *path = wr_path_join(arena, folder, fields[FILE_COLUMN]);
    wr_process_result result =
        prefix ? WR_RUN_WRINGER("check", path, "--passes", fields[PASSES_COLUMN], "--json",
                                "--toolchain", prefix)
               : WR_RUN_WRINGER("check", path, "--passes", fields[PASSES_COLUMN], "--json");
    bool fails = strstr(fields[FAILS_ON_COLUMN], release);
    const char *kind = wr_arena_format(arena, "\"%s\"", fails ? fields[KIND_COLUMN] : "ok");
    if (result.exit_status != fails || !strstr(result.output, kind))
      fail_msg("%s is not %s:\n%s%s", fields[FILE_COLUMN], kind, result.output, result.errors);
    checked++;
  }
  assert_true(checked >= 24);
}

WR_TEST(known_bugs_get_their_kind_on_debians_tools) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  check_known_bugs(arena, "debian", NULL);
}

WR_TEST(known_bugs_get_their_kind_on_the_newest_tools) {
  const char *prefix = wr_test_newest_toolchain(arena);
  check_known_bugs(arena, "newest", prefix);
}

// bench/oracle.py goes through all of them.
WR_TEST(real_shaders_are_ok_after_optimisation) {
  wr_strings paths = {0};
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/dxc-samples"), &paths, NULL));
  size_t modules = 0, checked = 0, ok = 0;
  WR_FOREACH(path, &paths) {
    if (!wr_string_ends_with(*path, ".spv") || modules++ % 8) continue;
    wr_process_result result = WR_RUN_WRINGER("check", *path, "--passes", "-O");
    if (result.exit_status == WR_EXIT_FINDING || result.exit_status == WR_EXIT_INTERNAL)
      fail_msg("%s:\n%s%s", *path, result.output, result.errors);
    checked++;
    ok += result.exit_status == WR_EXIT_OK;
  }
  assert_true(checked > 30 && ok * 10 >= checked * 9);
}
