// The flags of the stock tools, other than passes, that a case may carry.
#pragma once

#include "core/tools/tool.h"

#define WR_BEFORE_LEGALIZATION "--before-hlsl-legalization"

enum {
  WR_OPTIONS_ASSEMBLER = 1 << 0,
  WR_OPTIONS_DISASSEMBLER = 1 << 1,
  WR_OPTIONS_VALIDATOR = 1 << 2,
  WR_OPTIONS_OPTIMIZER = 1 << 3,
  WR_OPTIONS_LINKER = 1 << 4,
  WR_OPTIONS_GLSLANG = 1 << 5,
};

typedef struct {
  const char *flag; // One that takes a value ends in '='.
  unsigned groups;  // Those of the stock programs that accept it.
  const char *help;
} wr_tool_option;

extern const wr_tool_option wr_tool_options[];
extern const size_t wr_tool_option_count;

// The row for a flag, which may have its value attached; NULL when there is none.
const wr_tool_option *wr_tool_option_find(const char *flag);
// Those of `options` that are in the group.
wr_strings wr_tool_options_for(wr_arena *arena, unsigned group, wr_strings options);
// The start of a command: the tool's name, the environment unless that is NULL, and the request's
// options for that tool, each value as a word of its own.
wr_strings wr_options_command(wr_arena *arena, const wr_tool_request *request,
                              const char *target_env);
