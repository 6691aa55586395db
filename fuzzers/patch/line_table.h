// Which coverage counters stand for which lines of some source files, by the debug information of
// this process.
#pragma once

#include "core/base/vector.h"

// As -fsanitize-coverage=pc-table lays it out: a row for each counter, function by function.
typedef struct {
  const struct wr_block { uintptr_t address, starts_function; } * items;
  size_t count;
} wr_blocks;

// Those of the linked tools. There are none unless the tools were built with coverage.
wr_blocks wr_blocks_of_tools(void);

typedef struct wr_line_table wr_line_table;

// A path is matched with the end of the one that the compiler was given.
wr_line_table *wr_line_table_open(wr_arena *arena, wr_blocks blocks, wr_strings paths);
void wr_line_table_close(wr_line_table *table);
// These return indices in the blocks, none for a line without code. `file` is an index in the
// paths.
wr_words wr_line_table_blocks(const wr_line_table *table, size_t file, uint32_t line);
wr_words wr_line_table_file_blocks(const wr_line_table *table, size_t file);
// The function around a line that has code. One that was inlined goes without its class.
const char *wr_line_table_function(wr_line_table *table, size_t file, uint32_t line);
