// Memory that is released all at once, so that no error path has to free anything.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed wr_arena is empty and ready for use.
typedef struct wr_arena {
  struct wr_arena_chunk *newest;
  char *next, *end;
} wr_arena;

typedef struct {
  const uint8_t *data;
  size_t size;
} wr_bytes;

// Returns zeroed memory, never NULL: without memory the process exits with WR_EXIT_INTERNAL.
void *wr_arena_allocate(wr_arena *arena, size_t count, size_t item_size)
    __attribute__((returns_nonnull));
void *wr_arena_copy(wr_arena *arena, const void *data, size_t size)
    __attribute__((returns_nonnull));
char *wr_arena_string(wr_arena *arena, const char *text);
char *wr_arena_substring(wr_arena *arena, const char *text, size_t length);
char *wr_arena_format(wr_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *wr_arena_format_list(wr_arena *arena, const char *format, va_list arguments);

// Frees everything. The arena can be used again.
void wr_arena_release(wr_arena *arena);

#define WR_NEW(arena, type) ((type *)wr_arena_allocate((arena), 1, sizeof(type)))
#define WR_NEW_ARRAY(arena, type, count) ((type *)wr_arena_allocate((arena), (count), sizeof(type)))
#define WR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define WR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WR_MAX(a, b) ((a) > (b) ? (a) : (b))

// Declares an arena that is released when its scope ends.
#define WR_SCOPED_ARENA(name) wr_arena name __attribute__((cleanup(wr_arena_release))) = {0}
