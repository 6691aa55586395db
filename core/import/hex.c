#include "core/import/hex.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/plain_text.h"
#include "core/spirv/grammar.h"

typedef WR_VECTOR(uint8_t) byte_vector;

static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

static bool starts_with_magic(const byte_vector *bytes) {
  uint32_t word = 0;
  if (bytes->count >= sizeof word) memcpy(&word, bytes->items, sizeof word);
  return wr_word_is_magic_number(word);
}

static bool fail_at(wr_error *error, const char *text, const char *place, const char *cause) {
  wr_error_set(error, "'%.*s' %s", (int)WR_MIN(strcspn(place, " \t\n,"), 40), place, cause);
  wr_plain_text_locate(error, text, place);
  return false;
}

// Arrays

// Reads an integer literal, with its suffix and the separators after it.
static bool take_element(const char **place, int64_t *value) {
  char *end = NULL;
  if (!isdigit((unsigned char)(*place)[**place == '-'])) return false;
  *value = strtoll(*place, &end, 0);
  end += strspn(end, "uUlL");
  if (wr_plain_text_is_word_character(*end) || *end == '.') return false;
  *place = end + strspn(end, ", \t\n");
  return true;
}

// 4 or 1 where the magic number starts here as a word or as bytes, else 0.
static size_t element_size_at(const char *place) {
  uint32_t word = 0;
  for (size_t i = 0; i < sizeof word; i++) {
    int64_t value = 0;
    if (!take_element(&place, &value)) return 0;
    if (!i && value == (uint32_t)value && wr_word_is_magic_number((uint32_t)value)) return 4;
    if (value < 0 || value > UINT8_MAX) return 0;
    word = word << 8 | (uint32_t)value;
  }
  return wr_word_is_magic_number(word);
}

// The first list that starts with the magic number: the whole text, or one in brackets.
static const char *find_array(const char *code) {
  for (const char *place = code; place; place = strpbrk(place, "{[")) {
    if (*place == '{' || *place == '[') place++;
    place = wr_plain_text_skip_space(place);
    if (element_size_at(place)) return place;
  }
  return NULL;
}

static bool read_array(wr_arena *arena, const char *code, const char *place, byte_vector *bytes,
                       wr_error *error) {
  size_t size = element_size_at(place);
  bool in_brackets = place != wr_plain_text_skip_space(code);
  while (*place && *place != '}' && *place != ']') {
    const char *start = place;
    int64_t value = 0;
    if (!take_element(&place, &value)) return fail_at(error, code, start, "is not a number");
    if (value >= (int64_t)1 << 8 * size || value < -((int64_t)1 << (8 * size - 1)))
      return fail_at(error, code, start, size == 1 ? "does not fit a byte" : "does not fit a word");
    WR_APPEND(arena, bytes, &value, size);
  }
  if (*place || !in_brackets) return true;
  wr_error_set(error, "the array has no closing bracket");
  wr_plain_text_locate(error, code, place);
  return false;
}

// Dumps

typedef enum { GROUPS_IN_ORDER, GROUPS_REVERSED, GROUPS_OCTAL, GROUP_STYLE_COUNT } group_style;

typedef struct {
  wr_arena *arena;
  const char *text;
  wr_error *error;
  group_style style;
  bool has_offsets, repeats;
  int offset_radix; // 0 until an offset has shown it.
  size_t line_size; // Of the last line, which a "*" repeats.
  byte_vector bytes;
} dump;

static bool read_group(dump *reader, const char *group, size_t length) {
  if (reader->style == GROUPS_OCTAL) {
    uint16_t value = (uint16_t)strtoul(group, NULL, 8);
    WR_APPEND(reader->arena, &reader->bytes, &value, sizeof value);
    return length == 6 && strspn(group, "01234567") == length;
  }
  if (length % 2 || strspn(group, HEX_DIGITS) < length) return false;
  for (size_t i = 0; i < length; i += 2) {
    const char *pair = group + (reader->style == GROUPS_REVERSED ? length - 2 - i : i);
    char digits[] = {pair[0], pair[1], 0};
    WR_PUSH(reader->arena, &reader->bytes, (uint8_t)strtoul(digits, NULL, 16));
  }
  return true;
}

static int find_radix(const char *offset, size_t expected) {
  // The last offset does not count the byte that pads an odd length.
  static const int radices[] = {16, 8, 10};
  for (size_t i = 0; i < WR_COUNT_OF(radices); i++) {
    if (expected - strtoull(offset, NULL, radices[i]) <= 1) return radices[i];
  }
  return 16;
}

static bool read_offset(dump *reader, const char *place) {
  byte_vector *bytes = &reader->bytes;
  if (!reader->offset_radix && bytes->count) reader->offset_radix = find_radix(place, bytes->count);
  uint64_t offset = strtoull(place, NULL, reader->offset_radix ? reader->offset_radix : 16);
  if (offset > WR_FILE_SIZE_LIMIT)
    return fail_at(reader->error, reader->text, place, "is an offset beyond the size limit");
  while (reader->repeats && reader->line_size && bytes->count < offset)
    WR_APPEND(reader->arena, bytes, bytes->items + bytes->count - reader->line_size,
              reader->line_size);
  reader->repeats = false;
  if (offset + 1 == bytes->count && !*wr_plain_text_skip_space(place + strspn(place, HEX_DIGITS)))
    bytes->count--;
  return offset == bytes->count ||
         fail_at(reader->error, reader->text, place, "is not the next offset: a line is missing");
}

static bool read_line(dump *reader, const char *place) {
  if (*place == '*') return reader->repeats = true;
  bool is_xxd = false;
  if (reader->has_offsets) {
    if (!read_offset(reader, place)) return false;
    place += strcspn(place, ": \t\n");
    is_xxd = *place == ':';
    place += is_xxd;
  }
  size_t start = reader->bytes.count;
  // xxd sets its column of characters off with two spaces, hexdump with '|' and od with '>'.
  while (!is_xxd || reader->bytes.count == start || strncmp(place, "  ", 2)) {
    place += strspn(place, " \t,");
    size_t length = strcspn(place, " \t,\n");
    if (!length || *place == '|' || *place == '>') break;
    if (!read_group(reader, place, length))
      return fail_at(reader->error, reader->text, place, "is not a group of digits");
    place += length;
  }
  reader->line_size = reader->bytes.count - start;
  return true;
}

static const char *next_line(const char *line) {
  return wr_plain_text_skip_space(line + strcspn(line, "\n"));
}

// Tries each style on the first lines until one gives the magic number.
static bool find_dump_style(wr_arena *arena, const char *text, dump *found) {
  const char *first = wr_plain_text_skip_space(text);
  size_t zeros = strspn(first, "0");
  bool has_offsets = zeros && first[zeros] && strchr(": \t", first[zeros]);
  for (group_style style = 0; style < GROUP_STYLE_COUNT; style++) {
    *found = (dump){.arena = arena, .text = text, .style = style, .has_offsets = has_offsets};
    dump trial = *found;
    const char *line = first;
    while (*line && trial.bytes.count < 4 && read_line(&trial, line)) line = next_line(line);
    if (starts_with_magic(&trial.bytes)) return true;
  }
  return false;
}

static bool read_dump(dump *reader) {
  for (const char *line = wr_plain_text_skip_space(reader->text); *line; line = next_line(line)) {
    if (!read_line(reader, line)) return false;
  }
  return true;
}

bool wr_hex_is_module(wr_arena *arena, const char *text) {
  dump reader;
  return find_dump_style(arena, text, &reader) ||
         find_array(wr_plain_text_without_comments(arena, text));
}

bool wr_hex_read(wr_arena *arena, const char *text, wr_bytes *module, wr_error *error) {
  dump reader;
  if (find_dump_style(arena, text, &reader)) {
    reader.error = error;
    if (!read_dump(&reader)) return false;
  } else {
    const char *code = wr_plain_text_without_comments(arena, text), *array = find_array(code);
    if (!array) return WR_FAIL(error, "no array or dump here starts with SPIR-V's magic number");
    if (!read_array(arena, code, array, &reader.bytes, error)) return false;
  }
  *module = (wr_bytes){reader.bytes.items, reader.bytes.count};
  return true;
}

char *wr_hex_write(wr_arena *arena, wr_words module) {
  wr_text text = {.arena = arena};
  for (size_t i = 0; i < module.count; i++)
    wr_text_format(&text, "0x%08x,%c", module.items[i],
                   i % 8 == 7 || i + 1 == module.count ? '\n' : ' ');
  return wr_text_string(&text);
}
