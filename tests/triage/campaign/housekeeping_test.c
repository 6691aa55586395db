#include "triage/campaign/housekeeping.h"

#include <unistd.h>
#include <utime.h>

#include "core/base/file.h"
#include "tests/support/test.h"

static wr_workspace start(wr_arena *arena) {
  wr_workspace workspace;
  assert_true(wr_workspace_create(arena, wr_test_scratch_path(arena, "out"), &workspace, NULL));
  return workspace;
}

static void write_cases(wr_arena *arena, const char *prefix, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    wr_test_write(arena, wr_arena_format(arena, "out/%s%04u.case", prefix, i), (wr_bytes){0});
}

static wr_strings trimmed(wr_arena *arena, const char *subfolder) {
  const char *folder = wr_test_scratch_path(arena, "out");
  wr_housekeeping_trim(folder);
  wr_strings paths = {0};
  assert_true(wr_folder_list(arena, wr_path_join(arena, folder, subfolder), &paths, NULL));
  return paths;
}

WR_TEST(the_least_urgent_cases_go_but_never_the_first_of_a_key) {
  wr_workspace workspace = start(arena);
  write_cases(arena, "errors/000-", WR_MOST_ERROR_CASES + 5);
  assert_int_equal(trimmed(arena, "errors").count, WR_MOST_ERROR_CASES);
  write_cases(arena, "queue/000-", WR_MOST_QUEUED_CASES - 1);
  write_cases(arena, "queue/008-", 1);
  write_cases(arena, "queue/016-", 5);
  wr_strings queued = trimmed(arena, "queue");
  assert_int_equal(queued.count, WR_MOST_QUEUED_CASES);
  assert_contains(queued.items[queued.count - 1], "/008-");
  write_cases(arena, "queue/000-slow-", 3);
  assert_int_equal(trimmed(arena, "queue").count, WR_MOST_QUEUED_CASES + 2);
  wr_workspace_remove(&workspace);
}

WR_TEST(a_long_log_keeps_its_end) {
  wr_workspace workspace = start(arena);
  const char *text = wr_arena_format(arena, "%*s", 2 * WR_LONGEST_LOG, "the last line\n");
  wr_test_write(arena, "out/logs/engine-0.log", wr_string_as_bytes(text));
  const char *log = wr_test_read_text(arena, trimmed(arena, "logs").items[0]);
  assert_in_range(strlen(log), 100, WR_LONGEST_LOG);
  assert_true(wr_string_ends_with(log, "the last line\n"));
  wr_workspace_remove(&workspace);
}

WR_TEST(only_what_killed_campaigns_left_is_removed) {
  wr_workspace living = start(arena), killed = start(arena);
  close(killed.lock);
  const char *fresh = wr_test_write(arena, "out/corpus/.a.1.partial", (wr_bytes){0});
  const char *old = wr_test_write(arena, "out/corpus/.b.2.partial", (wr_bytes){0});
  assert_int_equal(utime(old, &(struct utimbuf){0}), 0);
  wr_workspace next = start(arena);
  assert_true(wr_folder_exists(living.path) && wr_file_exists(fresh));
  assert_false(wr_folder_exists(killed.path) || wr_file_exists(old));
  wr_workspace_remove(&living);
  wr_workspace_remove(&next);
  assert_int_equal(trimmed(arena, "engines").count, 0);
}
