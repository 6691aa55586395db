// The flags of the stock tools, other than passes, that a case may carry.
#pragma once

#include "core/toolchain/toolchain.h"

typedef struct {
  const char *flag; // One that takes a value ends in '='.
  unsigned tools;   // Bit `1 << tool` for each stock program that accepts it.
  const char *help;
} wr_tool_option;

extern const wr_tool_option wr_tool_options[];
extern const size_t wr_tool_option_count;

// The row for a flag, which may have its value attached; NULL when there is none.
const wr_tool_option *wr_tool_option_find(const char *flag);
// Those of `options` that the tool's stock program accepts.
wr_strings wr_tool_options_for(wr_arena *arena, wr_tool tool, wr_strings options);
