// Every link between the manual's pages leads to a file, and to a heading where it names one.
#include <ctype.h>

#include "core/base/file.h"
#include "tests/support/test.h"

// As GitHub makes it.
static const char *anchor_of(wr_arena *arena, const char *heading) {
  wr_text anchor = {.arena = arena};
  for (const char *c = heading + strspn(heading, "# "); *c; c++) {
    if (isalnum((unsigned char)*c) || strchr(" -_", *c))
      wr_text_format(&anchor, "%c", *c == ' ' ? '-' : tolower((unsigned char)*c));
  }
  return wr_text_string(&anchor);
}

static bool leads_somewhere(wr_arena *arena, const char *page, const char *link) {
  size_t length = strcspn(link, "#");
  const char *name = wr_arena_substring(arena, link, length);
  const char *path = length ? wr_path_join(arena, wr_path_folder(arena, page), name) : page;
  if (!link[length]) return wr_file_exists(path) || wr_folder_exists(path);
  wr_strings lines = wr_string_split(arena, wr_test_read_text(arena, path), "\n");
  WR_FOREACH(line, &lines) {
    if (**line == '#' && !strcmp(anchor_of(arena, *line), link + length + 1)) return true;
  }
  return false;
}

WR_TEST(no_link_is_broken) {
  wr_strings pages = {0};
  assert_true(wr_folder_collect_files(arena, wr_test_source_path(arena, "docs"), &pages, NULL));
  WR_PUSH(arena, &pages, wr_test_source_path(arena, "README.md"));
  size_t links = 0;
  WR_FOREACH(page, &pages) {
    if (!wr_string_ends_with(*page, ".md")) continue;
    for (const char *at = wr_test_read_text(arena, *page); (at = strstr(at, "]("));) {
      at += 2;
      const char *link = wr_arena_substring(arena, at, strcspn(at, ")"));
      if (strstr(link, "://")) continue;
      if (!leads_somewhere(arena, *page, link)) fail_msg("%s: %s leads nowhere", *page, link);
      links++;
    }
  }
  assert_true(links > pages.count);
}
