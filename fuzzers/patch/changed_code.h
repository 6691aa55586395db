// The code that a diff changes, as coverage counters. All blocks are indices in a wr_blocks.
#pragma once

#include "fuzzers/patch/diff.h"
#include "fuzzers/patch/line_table.h"

typedef struct {
  uint32_t number;
  // An edit may leave no code of its own: it removes a check, or adds a `case`. Then this is the
  // nearest line that has some.
  bool is_neighbour;
  wr_words blocks;
  size_t slot; // It depends only on the diff, so all programs agree on it.
} wr_changed_line;

typedef struct {
  const char *path, *name;
  WR_VECTOR(wr_changed_line) lines;
  wr_words blocks;      // Of the function, and of those that it was inlined into.
  wr_words file_blocks; // The same for the whole file.
} wr_changed_function;

typedef struct {
  WR_VECTOR(wr_changed_function) functions;
  wr_strings unmapped_files; // Their code changed, but no counter is in or near the changes.
  size_t block_count, slot_count;
} wr_changed_code;

wr_changed_code wr_changed_code_find(wr_arena *arena, wr_diff diff, wr_blocks blocks);
