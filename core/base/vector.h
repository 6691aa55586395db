// Growable arrays in an arena. A zeroed vector is empty. The macros evaluate `vector` more than
// once, and growth moves the items.
#pragma once

#include <string.h>

#include "core/base/arena.h"

#define WR_VECTOR(type) \
  struct { \
    type *items; \
    size_t count, capacity; \
  }

typedef WR_VECTOR(uint32_t) wr_words;
typedef WR_VECTOR(const char *) wr_strings;

void *wr_vector_grow(wr_arena *arena, const void *items, size_t count, size_t *capacity,
                     size_t needed, size_t item_size) __attribute__((returns_nonnull));

#define WR_RESERVE(arena, vector, extra) \
  do { \
    if (!(vector)->items || (vector)->count + (extra) > (vector)->capacity) \
      (vector)->items = \
          wr_vector_grow((arena), (vector)->items, (vector)->count, &(vector)->capacity, \
                         (vector)->count + (extra), sizeof *(vector)->items); \
  } while (0)

// The value comes first, because computing it may itself push onto the vector.
#define WR_PUSH(arena, vector, ...) \
  do { \
    __typeof__(*(vector)->items) pushed_ = __VA_ARGS__; \
    WR_RESERVE(arena, vector, 1); \
    (vector)->items[(vector)->count++] = pushed_; \
  } while (0)

#define WR_APPEND(arena, vector, source, source_count) \
  do { \
    size_t appended_ = (source_count); \
    if (!appended_) break; \
    WR_RESERVE(arena, vector, appended_); \
    memcpy((vector)->items + (vector)->count, (source), appended_ * sizeof *(vector)->items); \
    (vector)->count += appended_; \
  } while (0)

#define WR_INSERT_AT(arena, vector, index, ...) \
  do { \
    size_t place_ = (index); \
    __typeof__(*(vector)->items) inserted_ = __VA_ARGS__; \
    WR_RESERVE(arena, vector, 1); \
    memmove((vector)->items + place_ + 1, (vector)->items + place_, \
            ((vector)->count++ - place_) * sizeof *(vector)->items); \
    (vector)->items[place_] = inserted_; \
  } while (0)

#define WR_REMOVE_AT(vector, index) \
  do { \
    size_t place_ = (index); \
    memmove((vector)->items + place_, (vector)->items + place_ + 1, \
            (--(vector)->count - place_) * sizeof *(vector)->items); \
  } while (0)

// Binds `item` to a pointer to each item in turn.
#define WR_FOREACH(item, vector) \
  for (__typeof__(*(vector)->items) *item = (vector)->items; \
       item && item < (vector)->items + (vector)->count; item++)

// Lists for one call: `f(WR_WORDS(a, b))`. They are views that live until their block ends.
#define WR_WORDS(...) \
  ((wr_words){(uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t), 0})
#define WR_NO_WORDS ((wr_words){0})
#define WR_STRINGS(...) \
  ((wr_strings){(const char *[]){__VA_ARGS__}, \
                sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), 0})

static inline wr_bytes wr_words_as_bytes(wr_words words) {
  wr_bytes bytes = {(const uint8_t *)words.items, words.count * sizeof(uint32_t)};
  return bytes;
}

// Copies the whole words of `bytes`, in this machine's byte order.
wr_words wr_words_from_bytes(wr_arena *arena, wr_bytes bytes);
bool wr_bytes_equal(wr_bytes first, wr_bytes second);
bool wr_words_equal(wr_words first, wr_words second);
bool wr_strings_contain(wr_strings strings, const char *wanted);
void wr_strings_add_once(wr_arena *arena, wr_strings *strings, const char *string);
void wr_strings_sort(wr_strings strings);
