// Building and taking apart strings.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// A growing string. Start with `wr_text text = {.arena = arena};`.
typedef struct {
  wr_arena *arena;
  char *items;
  size_t count, capacity;
} wr_text;

void wr_text_append(wr_text *text, const char *string);
void wr_text_append_span(wr_text *text, const char *start, size_t length);
void wr_text_format(wr_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The text so far, never NULL.
char *wr_text_string(wr_text *text);

static inline wr_bytes wr_string_as_bytes(const char *string) {
  return (wr_bytes){(const uint8_t *)string, strlen(string)};
}
char *wr_string_from_bytes(wr_arena *arena, wr_bytes bytes);
bool wr_string_starts_with(const char *string, const char *prefix);
bool wr_string_ends_with(const char *string, const char *suffix);
// Up to the first line break.
char *wr_string_first_line(wr_arena *arena, const char *string);
// The non-empty pieces between any of the separator characters.
wr_strings wr_string_split(wr_arena *arena, const char *string, const char *separators);
// Appends the words between white space, honouring quotes and leaving out '#' comments.
bool wr_string_split_quoted(wr_arena *arena, const char *text, wr_strings *words, wr_error *error);
char *wr_strings_join(wr_arena *arena, wr_strings strings, const char *separator);
// One word of a POSIX shell command that stands for exactly this string.
const char *wr_string_shell_quote(wr_arena *arena, const char *string);
// The length of the UTF-8 character that starts the bytes, or 0 if none does.
size_t wr_character_length(const uint8_t *bytes, size_t size);
// With '?' for each control character other than tab and line feed, and each byte that is not
// UTF-8: safe for a terminal and for JSON.
const char *wr_string_printable(wr_arena *arena, const char *string);
// The same without line breaks, for a file's name in a list.
const char *wr_string_printable_line(wr_arena *arena, const char *string);
// A whole decimal or 0x number, and nothing else.
bool wr_string_to_number(const char *string, uint64_t *number);
