// Where tests find, read and write their files.
#include <stdlib.h>

#include "core/base/file.h"
#include "tests/support/test.h"

const char *wr_test_source_path(wr_arena *arena, const char *name) {
  return wr_path_join(arena, WRINGER_SOURCE_DIR, name);
}

const char *wr_test_shader_path(wr_arena *arena, const char *name) {
  return wr_test_source_path(arena, wr_arena_format(arena, "tests/shaders/%s.spvasm", name));
}

const char *wr_test_build_path(wr_arena *arena, const char *name) {
  return wr_path_join(arena, wr_process_own_folder(arena), name);
}

const char *wr_test_shared_path(wr_arena *arena, const char *name) {
  const char *path = wr_path_join(arena, wr_test_source_path(arena, "../shared"), name);
  if (!wr_file_exists(path) && !wr_folder_exists(path)) {
    print_message("skipped: ../shared/%s is absent\n", name);
    skip();
  }
  return path;
}

wr_bytes wr_test_read(wr_arena *arena, const char *path) {
  wr_bytes contents = {0};
  wr_error error;
  if (!wr_file_read(arena, path, &contents, &error)) fail_msg("%s", error.message);
  return contents;
}

const char *wr_test_read_text(wr_arena *arena, const char *path) {
  return (const char *)wr_test_read(arena, path).data;
}

const char *wr_test_write(wr_arena *arena, const char *name, wr_bytes contents) {
  const char *path = wr_test_scratch_path(arena, name);
  wr_error error;
  if (!wr_folder_create(wr_path_folder(arena, path), &error) ||
      !wr_file_write(path, contents, &error))
    fail_msg("%s", error.message);
  return path;
}

wr_test_rows wr_test_read_table(wr_arena *arena, const char *path) {
  wr_strings lines = wr_string_split(arena, wr_test_read_text(arena, path), "\n");
  wr_test_rows rows = {0};
  for (size_t i = 1; i < lines.count; i++) {
    wr_strings fields = {0};
    for (char *rest = wr_arena_string(arena, lines.items[i]); rest;)
      WR_PUSH(arena, &fields, strsep(&rest, "\t"));
    WR_PUSH(arena, &rows, fields);
  }
  return rows;
}

const char *wr_test_newest_toolchain(wr_arena *arena) {
  const char *own = getenv("WRINGER_CACHE"), *cache = getenv("XDG_CACHE_HOME"),
             *home = getenv("HOME");
  if (!cache) cache = wr_path_join(arena, home ? home : "", ".cache");
  const char *prefix =
      wr_path_join(arena, own ? own : wr_path_join(arena, cache, "wringer"), "newest");
  if (!wr_file_exists(wr_path_join(arena, prefix, "bin/spirv-opt"))) {
    print_message("skipped: run scripts/install-newest-toolchain\n");
    skip();
  }
  return prefix;
}

const char *wr_test_replace(wr_arena *arena, const char *text, const char *old, const char *new) {
  const char *place = strstr(text, old);
  if (!place) fail_msg("\"%s\" is not in:\n%s", old, text);
  return wr_arena_format(arena, "%.*s%s%s", (int)(place - text), text, new, place + strlen(old));
}
