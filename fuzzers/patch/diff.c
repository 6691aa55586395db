#include "fuzzers/patch/diff.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"

enum { LAST_LINE = 1 << 24 };

typedef struct {
  wr_arena *arena;
  wr_diff *diff;
  wr_changed_file *file; // NULL before the first.
  wr_changed_file deleted;
  uint32_t line, old_left, new_left; // Of the current hunk.
  bool is_in_edit;
} reader;

static bool is_code(const char *line) {
  line += strspn(line, " \t\r");
  return *line && !wr_string_starts_with(line, "//") && !wr_string_starts_with(line, "#include");
}

// "+++ b/source/opt/fold.cpp", where a tab and a date may follow.
static bool start_file(reader *self, const char *name, wr_error *error) {
  name += *name == '"';
  const char *path = wr_arena_substring(self->arena, name, strcspn(name, "\"\t\r"));
  self->file = &self->deleted;
  if (!strcmp(path, "/dev/null")) return true;
  if (wr_string_starts_with(path, "b/")) path += strlen("b/");
  if (!*path || *path == '/' || wr_path_climbs(path))
    return WR_FAIL(error, "'%s' is no path inside a source tree", path);
  WR_PUSH(self->arena, self->diff, {path});
  self->file = &self->diff->items[self->diff->count - 1];
  return true;
}

// "-12,3" or "+12". Returns what follows, or NULL.
static const char *read_range(const char *text, const char *start, uint32_t *first,
                              uint32_t *count) {
  if (!text || !wr_string_starts_with(text, start)) return NULL;
  text += strlen(start);
  char *end;
  unsigned long from = strtoul(text, &end, 10), length = 1;
  if (end == text) return NULL;
  if (*end == ',') length = strtoul(end + 1, &end, 10);
  *first = (uint32_t)from;
  *count = (uint32_t)length;
  return from < LAST_LINE && length < LAST_LINE ? end : NULL;
}

static bool start_hunk(reader *self, const char *line, wr_error *error) {
  uint32_t old_first;
  const char *rest = read_range(line, "@@ -", &old_first, &self->old_left);
  if (!read_range(rest, " +", &self->line, &self->new_left))
    return WR_FAIL(error, "the hunk does not start with '@@ -LINE,COUNT +LINE,COUNT'");
  // An empty range is named by the line before it.
  self->line += !self->new_left;
  self->is_in_edit = false;
  return self->file || WR_FAIL(error, "no '+++' line names the hunk's file");
}

static bool continue_hunk(reader *self, const char *line, wr_error *error) {
  if (*line == '\\') return true;
  bool is_old = *line != '+', is_new = *line != '-';
  if (!strchr("+- \r", *line) || is_old > self->old_left || is_new > self->new_left)
    return WR_FAIL(error, "the hunk has other lines than its '@@' line counts");
  if (is_old != is_new) {
    if (!self->is_in_edit) WR_PUSH(self->arena, &self->file->edits, {self->line});
    wr_edit *edit = &self->file->edits.items[self->file->edits.count - 1];
    edit->count += is_new;
    edit->is_code |= is_code(line + 1);
    if (is_old) WR_PUSH(self->arena, &self->file->removed, line + 1);
  }
  self->is_in_edit = is_old != is_new;
  self->old_left -= is_old;
  self->new_left -= is_new;
  self->line += is_new;
  return true;
}

static bool read_line(reader *self, const char *line, wr_error *error) {
  if (self->old_left || self->new_left) return continue_hunk(self, line, error);
  if (wr_string_starts_with(line, "+++ ")) return start_file(self, line + strlen("+++ "), error);
  return !wr_string_starts_with(line, "@@") || start_hunk(self, line, error);
}

bool wr_diff_parse(wr_arena *arena, const char *text, wr_diff *diff, wr_error *error) {
  reader self = {arena, diff};
  size_t number = 0;
  while (*text) {
    size_t length = strcspn(text, "\n");
    number++;
    if (!read_line(&self, wr_arena_substring(arena, text, length), error)) {
      wr_error_locate(error, "line %zu", number);
      return false;
    }
    text += length + (text[length] == '\n');
  }
  if (self.old_left || self.new_left)
    return WR_FAIL(error, "line %zu: it ends inside a hunk", number);
  return self.file || WR_FAIL(error, "it is no unified diff: no '+++' line names a file");
}

const wr_changed_file *wr_diff_find(wr_diff diff, const char *path) {
  const wr_changed_file *found = NULL;
  WR_FOREACH(file, &diff) {
    if (!strcmp(file->path, path)) found = file;
  }
  return found;
}

bool wr_changed_file_touches(const wr_changed_file *file, uint32_t first, uint32_t last) {
  WR_FOREACH(edit, &file->edits) {
    if (edit->first <= last && edit->first + edit->count > first) return true;
  }
  return false;
}
