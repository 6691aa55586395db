#include "core/import/includes.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/plain_text.h"

typedef struct {
  wr_arena *arena;
  wr_case *test_case;
  const char *root_folder;
  wr_strings paths; // Of the attachments.
  size_t size;
  wr_error *error;
} include_search;

// The name in `#include "name"`, or NULL for any other line.
static const char *included_name(wr_arena *arena, const char *line) {
  if (*line != '#') return NULL;
  line = wr_plain_text_skip_space(line + 1);
  if (!wr_string_starts_with(line, "include")) return NULL;
  line = wr_plain_text_skip_space(line + strlen("include"));
  return *line == '"' ? wr_arena_substring(arena, line + 1, strcspn(line + 1, "\"\n")) : NULL;
}

static const char *find_include(include_search *search, const char *folder, const char *name) {
  char *portable = wr_arena_string(search->arena, name);
  for (char *slash = portable; (slash = strchr(slash, '\\'));) *slash = '/';
  const char *folders[] = {folder, search->root_folder};
  for (size_t i = 0; i < WR_COUNT_OF(folders); i++) {
    const char *path = *name == '/' ? name : wr_path_join(search->arena, folders[i], portable);
    if (wr_file_exists(path)) return path;
  }
  return NULL;
}

static bool attach_includes(include_search *search, const char *path, const char *text);

static bool attach(include_search *search, const char *path, const char *name) {
  for (size_t i = 0; i < search->paths.count; i++) {
    if (strcmp(search->test_case->attachments[i]->name, name)) continue;
    return wr_file_is_same(search->paths.items[i], path) ||
           WR_FAIL(search->error, "\"%s\" stands for both %s and %s: rename one", name,
                   search->paths.items[i], path);
  }
  wr_bytes bytes;
  if (!wr_file_read(search->arena, path, &bytes, search->error)) return false;
  search->size += bytes.size;
  if (search->paths.count == WR_INCLUDE_LIMIT || search->size > WR_FILE_SIZE_LIMIT)
    return WR_FAIL(search->error, "the includes pass the limit of %d files or %d MiB",
                   WR_INCLUDE_LIMIT, WR_FILE_SIZE_LIMIT >> 20);
  const char *text = wr_plain_text_decode(search->arena, bytes, search->error);
  if (!text) {
    wr_error_locate(search->error, "%s", path);
    return false;
  }
  wr_case_attach(search->arena, search->test_case, name, wr_string_as_bytes(text));
  WR_PUSH(search->arena, &search->paths, path);
  return attach_includes(search, path, text);
}

// A missing file is left to the compiler, which knows whether a condition skips its line.
static bool attach_includes(include_search *search, const char *path, const char *text) {
  wr_arena *arena = search->arena;
  const char *line = wr_plain_text_without_comments(arena, text);
  for (; *(line = wr_plain_text_skip_space(line)); line += strcspn(line, "\n")) {
    const char *name = included_name(arena, line);
    const char *found = name ? find_include(search, wr_path_folder(arena, path), name) : NULL;
    if (found && !attach(search, found, name)) return false;
  }
  return true;
}

wr_strings wr_included_names(wr_arena *arena, const char *code) {
  wr_strings names = {0};
  for (; *(code = wr_plain_text_skip_space(code)); code += strcspn(code, "\n")) {
    const char *name = included_name(arena, code);
    if (name) WR_PUSH(arena, &names, name);
  }
  return names;
}

bool wr_attach_includes(wr_arena *arena, wr_case *test_case, const char *path, wr_error *error) {
  include_search search = {arena, test_case, wr_path_folder(arena, path), .error = error};
  return attach_includes(&search, path, wr_string_from_bytes(arena, wr_case_shader(test_case)));
}
