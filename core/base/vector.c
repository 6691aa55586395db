#include "core/base/vector.h"

#include <stdlib.h>

void *wr_vector_grow(wr_arena *arena, const void *items, size_t count, size_t *capacity,
                     size_t needed, size_t item_size) {
  *capacity = WR_MAX(WR_MAX(needed, count * 2), 4);
  void *grown = wr_arena_allocate(arena, *capacity, item_size);
  if (items) memcpy(grown, items, count * item_size);
  return grown;
}

wr_words wr_words_from_bytes(wr_arena *arena, wr_bytes bytes) {
  size_t count = bytes.size / sizeof(uint32_t);
  return (wr_words){wr_arena_copy(arena, bytes.data, count * sizeof(uint32_t)), count, count};
}

bool wr_bytes_equal(wr_bytes first, wr_bytes second) {
  return first.size == second.size && (!first.size || !memcmp(first.data, second.data, first.size));
}

bool wr_words_equal(wr_words first, wr_words second) {
  return wr_bytes_equal(wr_words_as_bytes(first), wr_words_as_bytes(second));
}

bool wr_strings_contain(wr_strings strings, const char *wanted) {
  WR_FOREACH(string, &strings) {
    if (!strcmp(*string, wanted)) return true;
  }
  return false;
}

void wr_strings_add_once(wr_arena *arena, wr_strings *strings, const char *string) {
  if (!wr_strings_contain(*strings, string)) WR_PUSH(arena, strings, string);
}

static int compare_strings(const void *first, const void *second) {
  return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void wr_strings_sort(wr_strings strings) {
  if (strings.count) qsort(strings.items, strings.count, sizeof *strings.items, compare_strings);
}
