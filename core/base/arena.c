#include "core/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/error.h"

// Under AddressSanitizer the unused parts of a chunk are poisoned, or overflows would go unseen.
#include <sanitizer/asan_interface.h>
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
enum { RED_ZONE = 16 };
#else
enum { RED_ZONE = 0 };
#endif

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 16 << 10, LARGEST_CHUNK = 1 << 20 };

struct wr_arena_chunk {
  struct wr_arena_chunk *older;
  size_t size;
  _Alignas(ALIGNMENT) char data[];
};

static _Noreturn void exit_without_memory(void) {
  fputs("wringer: out of memory\n", stderr);
  _exit(WR_EXIT_INTERNAL);
}

static void add_chunk(wr_arena *arena, size_t needed) {
  size_t size = arena->newest ? WR_MIN(arena->newest->size * 2, LARGEST_CHUNK) : SMALLEST_CHUNK;
  size = WR_MAX(size, needed);
  struct wr_arena_chunk *chunk = malloc(sizeof *chunk + size);
  if (!chunk) exit_without_memory();
  *chunk = (struct wr_arena_chunk){arena->newest, size};
  *arena = (wr_arena){chunk, chunk->data, chunk->data + size};
  ASAN_POISON_MEMORY_REGION(chunk->data, size);
}

static void *take(wr_arena *arena, size_t size) {
  if (size > SIZE_MAX / 4) exit_without_memory();
  size_t padded = (size + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->next || padded > (size_t)(arena->end - arena->next)) add_chunk(arena, padded);
  void *memory = arena->next;
  arena->next += padded;
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  return memory;
}

void *wr_arena_allocate(wr_arena *arena, size_t count, size_t item_size) {
  size_t size = 0;
  if (__builtin_mul_overflow(count, item_size, &size)) exit_without_memory();
  return memset(take(arena, size), 0, size);
}

void *wr_arena_copy(wr_arena *arena, const void *data, size_t size) {
  void *copy = take(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *wr_arena_string(wr_arena *arena, const char *text) {
  return wr_arena_copy(arena, text, strlen(text) + 1);
}

char *wr_arena_substring(wr_arena *arena, const char *text, size_t length) {
  char *copy = take(arena, length + 1);
  if (length) memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

char *wr_arena_format_list(wr_arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  char short_text[256];
  int printed = vsnprintf(short_text, sizeof short_text, format, arguments);
  size_t length = printed < 0 ? 0 : (size_t)printed;
  char *text = NULL;
  if (length < sizeof short_text) {
    text = wr_arena_substring(arena, short_text, length);
  } else {
    text = take(arena, length + 1);
    vsnprintf(text, length + 1, format, again);
  }
  va_end(again);
  return text;
}

char *wr_arena_format(wr_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = wr_arena_format_list(arena, format, arguments);
  va_end(arguments);
  return text;
}

void wr_arena_release(wr_arena *arena) {
  for (struct wr_arena_chunk *chunk = arena->newest, *older = NULL; chunk; chunk = older) {
    older = chunk->older;
    free(chunk);
  }
  *arena = (wr_arena){0};
}
