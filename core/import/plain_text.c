#include "core/import/plain_text.h"

#include <iconv.h>
#include <strings.h>

#include "core/base/text.h"

// Shaders start with ASCII, so zero bytes give wide characters away even without a mark.
static const char *wide_encoding(wr_bytes bytes) {
  const uint8_t *start = bytes.data;
  if (bytes.size < 4) return NULL;
  if (!memcmp(start, "\xff\xfe\0\0", 4)) return "UTF-32LE";
  if (!memcmp(start, "\0\0\xfe\xff", 4)) return "UTF-32BE";
  if (!memcmp(start, "\xff\xfe", 2) || (start[0] && !start[1] && start[2] && !start[3]))
    return "UTF-16LE";
  if (!memcmp(start, "\xfe\xff", 2) || (!start[0] && start[1] && !start[2] && start[3]))
    return "UTF-16BE";
  return NULL;
}

static bool narrow(wr_arena *arena, const char *encoding, wr_bytes *bytes, wr_error *error) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return WR_FAIL(error, "this system cannot read %s", encoding);
  size_t unread = bytes->size, room = 2 * bytes->size;
  char *start = WR_NEW_ARRAY(arena, char, room), *from = (char *)bytes->data, *to = start;
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread) return WR_FAIL(error, "byte %zu: not %s text", bytes->size - unread, encoding);
  *bytes = (wr_bytes){(const uint8_t *)start, (size_t)(to - start)};
  return true;
}

char *wr_plain_text_decode(wr_arena *arena, wr_bytes bytes, wr_error *error) {
  enum { END_OF_FILE_MARK = 0x1a };
  const char *encoding = wide_encoding(bytes);
  if (encoding && !narrow(arena, encoding, &bytes, error)) return NULL;
  while (bytes.size &&
         (!bytes.data[bytes.size - 1] || bytes.data[bytes.size - 1] == END_OF_FILE_MARK))
    bytes.size--;
  size_t start = 0, length = 0;
  while (bytes.size - start >= 3 && !memcmp(bytes.data + start, "\xef\xbb\xbf", 3)) start += 3;
  char *text = WR_NEW_ARRAY(arena, char, bytes.size + 1);
  for (size_t i = start; i < bytes.size; i++) {
    if (!bytes.data[i]) return WR_FAIL_NULL(error, "byte %zu: a zero byte, so it is not text", i);
    if (bytes.data[i] == '\n' && i && bytes.data[i - 1] == '\r') continue;
    text[length++] = (char)(bytes.data[i] == '\r' ? '\n' : bytes.data[i]);
  }
  return text;
}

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

wr_strings wr_plain_text_lines(wr_arena *arena, const char *text) {
  wr_strings lines = {0};
  for (char *rest = wr_arena_string(arena, text); rest && *rest;)
    WR_PUSH(arena, &lines, strsep(&rest, "\n"));
  return lines;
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
