#include "core/import/plain_text.h"

#include <strings.h>

#include "core/base/text.h"

static size_t comment_length(const char *text) {
  if (text[0] != '/' || (text[1] != '/' && text[1] != '*')) return 0;
  if (text[1] == '/') return strcspn(text, "\n");
  size_t length = 2;
  while (text[length] && (text[length] != '*' || text[length + 1] != '/')) length++;
  return text[length] ? length + 2 : length;
}

char *wr_plain_text_without_comments(wr_arena *arena, const char *text) {
  char *copy = wr_arena_string(arena, text);
  bool quoted = false;
  for (char *place = copy; *place;) {
    if (*place == '"' || *place == '\n') quoted = *place == '"' && !quoted;
    size_t length = quoted ? 0 : comment_length(place);
    for (size_t i = 0; i < length; i++) place[i] = place[i] == '\n' ? '\n' : ' ';
    place += length ? length : 1;
  }
  return copy;
}

char *wr_plain_text_without_directives(wr_arena *arena, const char *code) {
  char *copy = wr_arena_string(arena, code);
  for (char *line = copy; *(line += strspn(line, " \t\n")); line += strcspn(line, "\n")) {
    if (*line != '#') continue;
    for (char last = ' '; *line && (*line != '\n' || last == '\\'); line++) {
      last = *line;
      if (last != '\n') *line = ' ';
    }
  }
  return copy;
}

const char *wr_plain_text_closing(const char *opening) {
  const char *place = opening;
  for (int depth = 0; *place; place++) {
    depth += (*place == *opening) - (*place == (*opening == '(' ? ')' : '}'));
    if (!depth) break;
  }
  return place;
}

const char *wr_plain_text_version(const char *code) {
  code = wr_plain_text_skip_space(code);
  if (*code != '#') return NULL;
  code = wr_plain_text_skip_space(code + 1);
  return wr_string_starts_with(code, "version") ? code + strlen("version") : NULL;
}

bool wr_plain_text_has_function(const char *code, const char *name) {
  size_t length = strlen(name);
  for (const char *place = code; length && (place = strstr(place, name)); place += length) {
    if ((place == code || !wr_plain_text_is_word_character(place[-1])) &&
        *wr_plain_text_skip_space(place + length) == '(')
      return true;
  }
  return false;
}

const char *wr_plain_text_find_word(const char *text, const char *word) {
  bool may_go_on = wr_string_ends_with(word, "*");
  size_t length = strlen(word) - may_go_on;
  for (const char *place = text; *place; place++) {
    if ((*place | 0x20) != (*word | 0x20) || strncasecmp(place, word, length)) continue;
    if (place > text && wr_plain_text_is_word_character(place[-1])) continue;
    if (may_go_on || !wr_plain_text_is_word_character(place[length])) return place;
  }
  return NULL;
}

void wr_plain_text_locate(wr_error *error, const char *text, const char *place) {
  size_t line = 1, column = 1;
  for (; text < place; text++) {
    line += *text == '\n';
    column = *text == '\n' ? 1 : column + 1;
  }
  wr_error_locate(error, "%zu:%zu", line, column);
}
