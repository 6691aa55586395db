// Every link to a page of the manual leads to a file, and to a heading where it names one.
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
  WR_PUSH(arena, &pages, wr_test_source_path(arena, "CHANGELOG.md"));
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

// Builds and campaigns are left out.
static wr_strings files_that_name_pages(wr_arena *arena) {
  const char *script = "cd \"$0\" && for entry in * .ci .github; do "
                       "[ -e \"$entry/CMakeCache.txt\" ] || [ -e \"$entry/stats.json\" ] || "
                       "grep -rlI 'docs/[a-z-]*[.]md' \"$entry\"; done";
  const char *root = wr_test_source_path(arena, ".");
  return wr_string_split(arena, wr_test_run(arena, WR_STRINGS("sh", "-c", script, root)).output,
                         "\n");
}

WR_TEST(the_pages_that_comments_and_messages_name_are_there) {
  const char *readme = wr_test_source_path(arena, "README.md");
  wr_strings files = files_that_name_pages(arena);
  assert_true(files.count > 10);
  WR_FOREACH(file, &files) {
    const char *text = wr_test_read_text(arena, wr_test_source_path(arena, *file));
    for (const char *at = text; (at = strstr(at, "docs/")); at++) {
      size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz/-");
      // After a slash, it is another project's page.
      if (!wr_string_starts_with(at + length, ".md") || (at > text && at[-1] == '/')) continue;
      length += strlen(".md");
      if (at[length] == '#')
        length += strspn(at + length, "#abcdefghijklmnopqrstuvwxyz0123456789-");
      const char *link = wr_arena_substring(arena, at, length);
      if (!leads_somewhere(arena, readme, link)) fail_msg("%s: %s leads nowhere", *file, link);
    }
  }
}

WR_TEST(the_readme_leads_to_every_page) {
  const char *readme = wr_test_read_text(arena, wr_test_source_path(arena, "README.md"));
  wr_strings pages = {0};
  assert_true(wr_folder_list(arena, wr_test_source_path(arena, "docs"), &pages, NULL));
  WR_FOREACH(page, &pages) {
    if (wr_string_ends_with(*page, ".md"))
      assert_contains(readme, wr_arena_format(arena, "](docs/%s)", wr_path_name(*page)));
  }
}
