// Runs one file's tests under cmocka, each with an arena and a scratch folder of its own.
#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "tests/support/test.h"

static wr_test *first_test, **last_link = &first_test;
static wr_arena test_arena;
static const char *scratch_folder;

void wr_test_register(wr_test *test) {
  *last_link = test;
  last_link = &test->next;
}

const char *wr_test_scratch_path(wr_arena *arena, const char *name) {
  if (!scratch_folder) scratch_folder = wr_folder_create_temporary(&test_arena, NULL);
  assert_non_null(scratch_folder);
  return wr_path_join(arena, scratch_folder, name);
}

static void call_test(void **state) { ((const wr_test *)*state)->run(&test_arena); }

static int clean_up(void **state) {
  (void)state;
  if (scratch_folder) wr_folder_remove(scratch_folder);
  scratch_folder = NULL;
  wr_arena_release(&test_arena);
  return 0;
}

int main(int argc, char **argv) {
  WR_SCOPED_ARENA(arena);
  const char *suite = argc > 1 ? argv[1] : "";
  WR_VECTOR(struct CMUnitTest) tests = {0};
  for (wr_test *test = first_test; test; test = test->next) {
    if (!wr_string_ends_with(test->file, wr_arena_format(&arena, "tests/%s_test.c", suite)))
      continue;
    if (argc > 2 && !strstr(test->name, argv[2])) continue;
    WR_PUSH(&arena, &tests, {test->name, call_test, NULL, clean_up, test});
  }
  if (tests.count) return _cmocka_run_group_tests(suite, tests.items, tests.count, NULL, NULL) != 0;
  fputs("usage: wringer-tests SUITE [PATTERN], which must match at least one test\n", stderr);
  return WR_EXIT_BAD_INPUT;
}
