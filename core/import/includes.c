#include "core/import/includes.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/plain_text.h"

typedef struct {
  const char *name;
  size_t start, end; // Of the name with its quotes or angle brackets.
  bool is_quoted;
} directive;
typedef WR_VECTOR(directive) directives;

typedef struct {
  wr_arena *arena;
  wr_case *test_case;
  wr_strings folders; // Those of -I.
  wr_strings paths;   // Of the attachments.
  size_t size;
  wr_error *error;
} include_search;

// A chain of files that include each other, from the innermost out.
typedef struct includer {
  const char *folder;
  const struct includer *outer;
} includer;

static directives find_directives(wr_arena *arena, const char *code) {
  directives found = {0};
  for (const char *line = code; *(line = wr_plain_text_skip_space(line));
       line += strcspn(line, "\n")) {
    const char *word = line + 1 + strspn(line + 1, " \t");
    if (*line != '#' || !wr_string_starts_with(word, "include")) continue;
    const char *opening = word + strlen("include");
    opening += strspn(opening, " \t");
    if (*opening != '"' && *opening != '<') continue;
    size_t length = strcspn(opening + 1, *opening == '"' ? "\"\n" : ">\n");
    if (!opening[length + 1] || opening[length + 1] == '\n') continue;
    size_t start = (size_t)(opening - code);
    WR_PUSH(arena, &found,
            {wr_arena_substring(arena, opening + 1, length), start, start + length + 2,
             *opening == '"'});
  }
  return found;
}

wr_strings wr_included_names(wr_arena *arena, const char *code) {
  wr_strings names = {0};
  directives found = find_directives(arena, code);
  WR_FOREACH(each, &found) WR_PUSH(arena, &names, each->name);
  return names;
}

static const char *find_in(wr_arena *arena, const char *folder, const char *name) {
  const char *path = *name == '/' ? name : wr_path_join(arena, folder, name);
  return wr_file_is_plain(path) ? path : NULL;
}

// Compilers agree on this far: quotes look beside the including file first, and then comes -I.
static const char *find_file(include_search *search, const includer *from, const char *name,
                             bool is_quoted) {
  const char *path = is_quoted ? find_in(search->arena, from->folder, name) : NULL;
  for (size_t i = 0; !path && i < search->folders.count; i++)
    path = find_in(search->arena, search->folders.items[i], name);
  for (; !path && from; from = from->outer) path = find_in(search->arena, from->folder, name);
  return path;
}

// Also as a folder, or below a file.
static bool is_taken(include_search *search, const char *name) {
  const wr_case *test_case = search->test_case;
  for (size_t i = 0; i <= test_case->n_attachments; i++) {
    const char *other = i < test_case->n_attachments
                            ? test_case->attachments[i]->name
                            : wr_arena_format(search->arena, "shader.%s",
                                              wr_language_extension(test_case->language));
    size_t length = WR_MIN(strlen(name), strlen(other));
    if (!strncmp(name, other, length) && strchr("/", name[length]) && strchr("/", other[length]))
      return true;
  }
  return false;
}

static const char *choose_name(include_search *search, const char *spelled, bool includes_more) {
  bool keeps_folder =
      !includes_more && *spelled != '/' && !strstr(spelled, "./") && !strstr(spelled, "//");
  const char *name = keeps_folder ? spelled : wr_path_name(spelled);
  for (unsigned number = 2; is_taken(search, name); number++)
    name = wr_arena_format(search->arena, "%u-%s", number, wr_path_name(spelled));
  return name;
}

static const char *read_include(include_search *search, const char *path) {
  wr_bytes bytes;
  if (!wr_file_read(search->arena, path, &bytes, search->error)) return NULL;
  search->size += bytes.size;
  if (search->paths.count == WR_INCLUDE_LIMIT || search->size > WR_FILE_SIZE_LIMIT)
    return WR_FAIL_NULL(search->error, "the includes pass the limit of %d files or %d MiB",
                        WR_INCLUDE_LIMIT, WR_FILE_SIZE_LIMIT >> 20);
  const char *text = wr_plain_text_decode(search->arena, bytes, search->error);
  if (!text) wr_error_locate(search->error, "%s", path);
  return text;
}

static const char *resolve(include_search *search, const includer *from, const char *text);

// Returns the attachment's name.
static const char *attach(include_search *search, const includer *from, const char *path,
                          const char *spelled) {
  wr_arena *arena = search->arena;
  size_t index = 0;
  while (index < search->paths.count && !wr_file_is_same(search->paths.items[index], path)) index++;
  if (index < search->paths.count) return search->test_case->attachments[index]->name;
  const char *text = read_include(search, path);
  if (!text) return NULL;
  const char *name = choose_name(search, spelled, wr_included_names(arena, text).count);
  wr_case_attach(arena, search->test_case, name, wr_string_as_bytes(text));
  WR_PUSH(arena, &search->paths, path);
  text = resolve(search, &(includer){wr_path_folder(arena, path), from}, text);
  if (!text) return NULL;
  search->test_case->attachments[index]->data = wr_field_of_bytes(wr_string_as_bytes(text));
  return name;
}

// Returns the text with the attachments' names in its directives.
static const char *resolve(include_search *search, const includer *from, const char *text) {
  wr_arena *arena = search->arena;
  directives found = find_directives(arena, wr_plain_text_without_comments(arena, text));
  wr_text resolved = {.arena = arena};
  size_t copied = 0;
  WR_FOREACH(each, &found) {
    char *portable = wr_arena_string(arena, each->name);
    for (char *slash = portable; (slash = strchr(slash, '\\'));) *slash = '/';
    const char *path = find_file(search, from, portable, each->is_quoted);
    if (!path) continue;
    const char *name = attach(search, from, path, portable);
    if (!name) return NULL;
    wr_text_append_span(&resolved, text + copied, each->start - copied);
    wr_text_format(&resolved, "\"%s\"", name);
    copied = each->end;
  }
  if (!copied) return text;
  wr_text_append(&resolved, text + copied);
  return wr_text_string(&resolved);
}

bool wr_attach_includes(wr_arena *arena, wr_case *test_case, const char *path, wr_strings folders,
                        wr_error *error) {
  include_search search = {arena, test_case, folders, .error = error};
  const char *text = resolve(&search, &(includer){wr_path_folder(arena, path)},
                             wr_string_from_bytes(arena, wr_case_shader(test_case)));
  if (text) wr_case_set_shader(test_case, wr_string_as_bytes(text));
  return text;
}

const char *wr_source_code(wr_arena *arena, const wr_case *source) {
  wr_text code = {.arena = arena};
  for (size_t i = 0; i <= source->n_attachments; i++) {
    wr_bytes text =
        wr_field_bytes(i < source->n_attachments ? source->attachments[i]->data : source->shader);
    wr_text_format(&code, "%s\n",
                   wr_plain_text_without_comments(arena, wr_string_from_bytes(arena, text)));
  }
  return wr_text_string(&code);
}
