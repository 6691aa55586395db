// A second SPIRV-Tools in the same process: the one that a patch is compared with. It is a shared
// library that shows no symbol but `wr_baseline`, so the two revisions never meet.
#pragma once

#include "core/tools/tool.h"

#define WR_BASELINE_FILE "wringer-baseline.so" // Beside wringer-fuzz.

typedef struct {
  const char *prefix; // Where its libraries came from.
  wr_tool_result (*optimize)(wr_arena *arena, const wr_tool_request *request);
} wr_baseline_library;
