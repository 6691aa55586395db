// The --buffer flag.
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/import.h"

static bool parse_unsigned(const char *text, uint32_t *word) {
  uint64_t number = 0;
  if (!wr_string_to_number(text, &number) || number > UINT32_MAX) return false;
  *word = (uint32_t)number;
  return true;
}

static bool parse_signed(const char *text, uint32_t *word) {
  bool negative = *text == '-';
  if (!parse_unsigned(text + (negative || *text == '+'), word)) return false;
  if (*word > (uint32_t)INT32_MAX + negative) return false;
  if (negative) *word = -*word;
  return true;
}

static bool parse_float(const char *text, uint32_t *word) {
  char *end = NULL;
  errno = 0;
  float value = strtof(text, &end);
  memcpy(word, &value, sizeof value);
  return end != text && !*end && !(errno == ERANGE && isinf(value));
}

static const struct {
  const char *prefix, *noun;
  bool (*parse)(const char *text, uint32_t *word);
} LISTS[] = {
    {"u32:", "an unsigned 32-bit integer", parse_unsigned},
    {"i32:", "a signed 32-bit integer", parse_signed},
    {"f32:", "a 32-bit float", parse_float},
};

static bool parse_list(wr_arena *arena, size_t row, const char *list, wr_bytes *data,
                       wr_error *error) {
  wr_words words = {0};
  for (char *rest = wr_arena_string(arena, list); rest && (*rest || !words.count);) {
    const char *field = strsep(&rest, ",");
    wr_strings items = wr_string_split(arena, field, " \t\r\n");
    if (!items.count) return WR_FAIL(error, "value %zu is missing", words.count + 1);
    WR_FOREACH(item, &items) {
      uint32_t word = 0;
      if (!LISTS[row].parse(*item, &word))
        return WR_FAIL(error, "value %zu, '%s', is not %s", words.count + 1, *item,
                       LISTS[row].noun);
      WR_PUSH(arena, &words, word);
    }
  }
  *data = wr_words_as_bytes(words);
  return true;
}

static bool parse_zeros(wr_arena *arena, const char *text, wr_bytes *data, wr_error *error) {
  enum { MOST_WORDS = WR_FILE_SIZE_LIMIT / sizeof(uint32_t) };
  uint32_t count = 0;
  if (!parse_unsigned(text, &count) || !count || count > MOST_WORDS)
    return WR_FAIL(error, "'%s' is not a number of words from 1 to %d", text, MOST_WORDS);
  *data = wr_words_as_bytes((wr_words){WR_NEW_ARRAY(arena, uint32_t, count), count, 0});
  return true;
}

static bool parse_contents(wr_arena *arena, const char *text, wr_bytes *data, wr_error *error) {
  if (*text == '@') return wr_file_read(arena, text + 1, data, error);
  if (wr_string_starts_with(text, "zero:"))
    return parse_zeros(arena, text + strlen("zero:"), data, error);
  for (size_t i = 0; i < WR_COUNT_OF(LISTS); i++) {
    if (wr_string_starts_with(text, LISTS[i].prefix))
      return parse_list(arena, i, text + strlen(LISTS[i].prefix), data, error);
  }
  return WR_FAIL(error, "the contents must start with u32:, i32:, f32:, zero: or @");
}

bool wr_import_buffer_flag(wr_arena *arena, wr_input *input, const char *value, wr_error *error) {
  char *contents = wr_arena_string(arena, value);
  char *binding_text = strsep(&contents, "=");
  const char *set_text = strsep(&binding_text, ":");
  uint32_t set = 0, binding = 0;
  bool is_argument = !strcmp(set_text, "arg");
  if (!contents || !binding_text || !(is_argument || parse_unsigned(set_text, &set)) ||
      !parse_unsigned(binding_text, &binding))
    return WR_FAIL(error, "--buffer: '%.60s' is not of the form SET:BINDING=u32:1,2,3", value);
  wr_bytes data;
  if (!parse_contents(arena, contents, &data, error)) {
    wr_error_locate(error, "--buffer %s:%u", set_text, binding);
    return false;
  }
  wr_resource_kind kind = is_argument ? WR_RESOURCE(ARGUMENT) : WR_RESOURCE(BUFFER);
  wr_resource *resource = wr_input_find(input, kind, set, binding, 0);
  if (!resource)
    resource = wr_input_add(arena, input, kind, set, binding, (wr_bytes){data.data, 0});
  resource->data = wr_field_of_bytes(data);
  resource->memory = resource->offset = 0;
  return true;
}
