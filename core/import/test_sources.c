#include "core/import/test_sources.h"

#include <ctype.h>

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"

enum { LONGEST_STRING = 256 << 10, MOST_BYTES = 64 << 20, LONGEST_DELIMITER = 16 };

typedef struct {
  wr_arena *arena;
  const char *at;
  wr_map strings;       // By the hash of a variable's or function's name.
  const char *function; // The name of the last one without parameters that began.
  const wr_pass *pass;
  const char *counted; // `line` is that of this place.
  size_t line, first_line;
  size_t bytes;
  wr_map seen;
  wr_test_modules modules;
} reader;

static const char *after(const char *text, const char *end) {
  const char *found = strstr(text, end);
  return found ? found + strlen(end) : text + strlen(text);
}

static void skip_space(reader *self) {
  for (;;) {
    self->at += strspn(self->at, " \t\r\n");
    if (self->at[0] != '/' || (self->at[1] != '/' && self->at[1] != '*')) return;
    self->at = after(self->at + 2, self->at[1] == '/' ? "\n" : "*/");
  }
}

static bool accept(reader *self, const char *token) {
  skip_space(self);
  size_t length = strlen(token);
  if (strncmp(self->at, token, length)) return false;
  self->at += length;
  return true;
}

// "" where there is none.
static const char *read_name(reader *self) {
  skip_space(self);
  const char *start = self->at;
  while (isalnum((unsigned char)*self->at) || *self->at == '_') self->at++;
  return self->at == start ? ""
                           : wr_arena_substring(self->arena, start, (size_t)(self->at - start));
}

// R"delimiter( ... )delimiter"
static void read_raw_literal(reader *self, wr_text *text) {
  int length = 0;
  while (length < LONGEST_DELIMITER && self->at[length] && self->at[length] != '(') length++;
  if (self->at[length] != '(') return;
  const char *start = self->at + length + 1;
  const char *closing = wr_arena_format(self->arena, ")%.*s\"", length, self->at);
  const char *end = strstr(start, closing);
  if (end) wr_text_append_span(text, start, (size_t)(end - start));
  self->at = after(end ? end : start, closing);
}

static void read_plain_literal(reader *self, wr_text *text) {
  for (; *self->at && *self->at != '"' && *self->at != '\n'; self->at++) {
    bool is_escaped = *self->at == '\\' && self->at[1];
    char c = *(self->at += is_escaped);
    if (is_escaped && (c == 'n' || c == 't')) c = c == 'n' ? '\n' : '\t';
    wr_text_append_span(text, &c, 1);
  }
  self->at += *self->at != '\0';
}

static const char *string_named(const reader *self, const char *name) {
  const wr_map_value *known = wr_map_find(&self->strings, wr_hash_string(name));
  return known ? known->pointer : NULL;
}

// term: literal | name | name "(" ")"
static bool read_term(reader *self, wr_text *text) {
  if (accept(self, "R\"")) {
    read_raw_literal(self, text);
    return true;
  }
  if (accept(self, "\"")) {
    read_plain_literal(self, text);
    return true;
  }
  const char *start = self->at, *string = string_named(self, read_name(self));
  if (!string) self->at = start;
  if (string && text->count <= LONGEST_STRING) wr_text_append(text, string);
  if (string) accept(self, "()");
  return string;
}

// sum: term ("+"? term)*. NULL where there is none, or it is too long.
static char *read_sum(reader *self) {
  wr_text text = {.arena = self->arena};
  if (!read_term(self, &text)) return NULL;
  do accept(self, "+");
  while (read_term(self, &text));
  self->bytes += text.count;
  return text.count <= LONGEST_STRING ? wr_text_string(&text) : NULL;
}

static void bind(reader *self, const char *name, char *string) {
  wr_map_insert(self->arena, &self->strings, wr_hash_string(name))->pointer = string;
}

// Of two flags for one class, the one that a recipe has.
static void note_class(reader *self, const char *name) {
  const wr_pass *found = NULL;
  for (const wr_pass *pass = wr_passes; pass < wr_passes + wr_pass_count; pass++) {
    if (pass->class_name && !strcmp(pass->class_name, name) && (!found || pass->recipes))
      found = pass;
  }
  if (found) self->pass = found;
}

// definition: "return" sum | name "=" sum | name "(" ")" "{"
static bool read_definition(reader *self) {
  const char *start = self->at, *name = read_name(self);
  if (!*name) return false;
  if (!strcmp(name, "return")) {
    bind(self, self->function, read_sum(self));
  } else if (accept(self, "=")) {
    bind(self, name, read_sum(self));
  } else if (accept(self, "()") && accept(self, "{")) {
    self->function = name;
  } else {
    self->at = start;
    return false;
  }
  return true;
}

static size_t current_line(reader *self) {
  for (; self->counted < self->at; self->counted++) self->line += *self->counted == '\n';
  return self->line;
}

static void note_module(reader *self, const char *assembly) {
  if (!assembly || !strstr(assembly, "OpMemoryModel") || !strstr(assembly, "OpFunctionEnd")) return;
  if (!wr_map_insert(self->arena, &self->seen, wr_hash_string(assembly))->number++)
    WR_PUSH(self->arena, &self->modules,
            {assembly, self->pass, self->first_line, current_line(self)});
  self->first_line = current_line(self);
}

static void skip_token(reader *self) {
  const char *name = read_name(self);
  if (wr_string_starts_with(name, "TEST") || wr_string_starts_with(name, "INSTANTIATE_TEST"))
    self->first_line = current_line(self);
  else if (*name)
    note_class(self, name);
  else if (!accept(self, "'\"'"))
    self->at += *self->at != '\0';
}

wr_test_modules wr_test_source_modules(wr_arena *arena, const char *source) {
  reader self = {arena, source, .function = "main", .counted = source, .line = 1, .first_line = 1};
  while (skip_space(&self), *self.at && self.bytes < MOST_BYTES) {
    const char *start = self.at;
    if (read_definition(&self)) continue;
    note_module(&self, read_sum(&self));
    if (self.at == start) skip_token(&self);
  }
  return self.modules;
}

// The id that the line declares as a type or a constant, or that it only describes; or NULL.
static const char *subject_of(wr_strings words) {
  if (words.count < 2) return NULL;
  if (wr_string_ends_with(words.items[0], "Name") || strstr(words.items[0], "Decorate"))
    return words.items[1];
  const char *opcode = words.count > 2 ? words.items[2] : "";
  bool declares = wr_string_starts_with(opcode, "OpType") || strstr(opcode, "Constant") ||
                  !strcmp(opcode, "OpUndef");
  return declares && !strcmp(words.items[1], "=") ? words.items[0] : NULL;
}

wr_strings wr_test_source_used_lines(wr_arena *arena, const char *assembly) {
  wr_strings lines = wr_string_split(arena, assembly, "\n"), kept = {0};
  bool *is_kept = WR_NEW_ARRAY(arena, bool, lines.count);
  wr_map used = {0};
  // The first round takes the code, and the second what that needs.
  for (int round = 0; round < 2; round++) {
    for (size_t i = lines.count; i--;) {
      const char *line = lines.items[i];
      wr_strings words =
          wr_string_split(arena, wr_arena_substring(arena, line, strcspn(line, ";")), " \t\r");
      const char *subject = subject_of(words);
      is_kept[i] = !subject || (round && wr_map_find(&used, wr_hash_string(subject)));
      for (size_t k = 0; is_kept[i] && k < words.count; k++)
        wr_map_insert(arena, &used, wr_hash_string(words.items[k]));
    }
  }
  for (size_t i = 0; i < lines.count; i++) {
    if (is_kept[i]) WR_PUSH(arena, &kept, lines.items[i]);
  }
  return kept;
}
