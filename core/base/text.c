#include "core/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unicode/utf8.h>

void wr_text_append_span(wr_text *text, const char *start, size_t length) {
  WR_RESERVE(text->arena, text, length + 1);
  if (length) memcpy(text->items + text->count, start, length);
  text->count += length;
  text->items[text->count] = '\0';
}

void wr_text_append(wr_text *text, const char *string) {
  wr_text_append_span(text, string, strlen(string));
}

void wr_text_format(wr_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  wr_text_append(text, wr_arena_format_list(text->arena, format, arguments));
  va_end(arguments);
}

char *wr_text_string(wr_text *text) {
  wr_text_append_span(text, "", 0);
  return text->items;
}

char *wr_string_from_bytes(wr_arena *arena, wr_bytes bytes) {
  return wr_arena_substring(arena, (const char *)bytes.data, bytes.size);
}

bool wr_string_starts_with(const char *string, const char *prefix) {
  return !strncmp(string, prefix, strlen(prefix));
}

bool wr_string_ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), suffix_length = strlen(suffix);
  return length >= suffix_length && !strcmp(string + length - suffix_length, suffix);
}

char *wr_string_first_line(wr_arena *arena, const char *string) {
  return wr_arena_substring(arena, string, strcspn(string, "\r\n"));
}

wr_strings wr_string_split(wr_arena *arena, const char *string, const char *separators) {
  wr_strings pieces = {0};
  for (string += strspn(string, separators); *string; string += strspn(string, separators)) {
    size_t length = strcspn(string, separators);
    WR_PUSH(arena, &pieces, wr_arena_substring(arena, string, length));
    string += length;
  }
  return pieces;
}

bool wr_string_split_quoted(wr_arena *arena, const char *text, wr_strings *words, wr_error *error) {
  for (const char *c = text; *c;) {
    if (isspace((unsigned char)*c)) {
      c++;
    } else if (*c == '#') {
      c += strcspn(c, "\r\n");
    } else {
      wr_text word = {.arena = arena};
      for (; *c && !isspace((unsigned char)*c); c++) {
        bool quoted = *c == '"' || *c == '\'';
        const char *end = quoted ? strchr(c + 1, *c) : c + 1;
        if (!end) return WR_FAIL(error, "character %td: the quote is never closed", c - text + 1);
        wr_text_append_span(&word, c + quoted, (size_t)(end - c - quoted));
        c = end - !quoted;
      }
      WR_PUSH(arena, words, wr_text_string(&word));
    }
  }
  return true;
}

char *wr_strings_join(wr_arena *arena, wr_strings strings, const char *separator) {
  wr_text text = {.arena = arena};
  for (size_t i = 0; i < strings.count; i++) {
    if (i) wr_text_append(&text, separator);
    wr_text_append(&text, strings.items[i]);
  }
  return wr_text_string(&text);
}

const char *wr_string_shell_quote(wr_arena *arena, const char *string) {
  bool plain = *string;
  for (const char *c = string; *c; c++)
    plain &= isalnum((unsigned char)*c) || strchr("-_=.,:/+@", *c);
  if (plain) return string;
  wr_text text = {.arena = arena};
  wr_text_append(&text, "'");
  for (const char *c = string; *c; c++) {
    if (*c == '\'')
      wr_text_append(&text, "'\\''");
    else
      wr_text_append_span(&text, c, 1);
  }
  wr_text_append(&text, "'");
  return wr_text_string(&text);
}

size_t wr_character_length(const uint8_t *bytes, size_t size) {
  int32_t length = 0, limit = (int32_t)WR_MIN(size, U8_MAX_LENGTH);
  UChar32 character = 0;
  U8_NEXT(bytes, length, limit, character);
  return character < 0 ? 0 : (size_t)length;
}

// The length of the well-formed, printable UTF-8 character at `c`, or 0. The zero at the string's
// end is no part of a longer character, so it needs no size.
static size_t printable_length(const unsigned char *c) {
  if (*c < 0x80) return isprint(*c) || *c == '\t' || *c == '\n';
  bool is_control = c[0] == 0xc2 && c[1] < 0xa0;
  return is_control ? 0 : wr_character_length(c, SIZE_MAX);
}

const char *wr_string_printable(wr_arena *arena, const char *string) {
  char *copy = wr_arena_string(arena, string);
  for (char *c = copy; *c;) {
    size_t length = printable_length((const unsigned char *)c);
    if (!length) *c = '?';
    c += length ? length : 1;
  }
  return copy;
}

const char *wr_string_printable_line(wr_arena *arena, const char *string) {
  char *copy = (char *)wr_string_printable(arena, string);
  for (char *end = copy; (end = strchr(end, '\n'));) *end = '?';
  return copy;
}

bool wr_string_to_number(const char *string, uint64_t *number) {
  if (!isdigit((unsigned char)string[0])) return false;
  bool hexadecimal = string[0] == '0' && tolower((unsigned char)string[1]) == 'x';
  char *end = NULL;
  errno = 0;
  *number = strtoull(string, &end, hexadecimal ? 16 : 10);
  return !errno && !*end;
}
