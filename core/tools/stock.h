// Runs a tool's command from a toolchain's prefix, on files in a temporary folder.
#pragma once

#include "core/tools/tool.h"

typedef struct {
  const char *name; // Relative, and never outside the working folder.
  wr_bytes data;
} wr_tool_file;
typedef WR_VECTOR(wr_tool_file) wr_tool_files;

// The files that the request's command reads: its input first, then the attachments in order.
wr_tool_files wr_request_files(wr_arena *arena, const wr_tool_request *request);
// A new temporary folder with those files, or NULL.
const char *wr_request_folder(wr_arena *arena, const wr_tool_request *request, wr_error *error);

wr_tool_result wr_stock_run(wr_arena *arena, const wr_toolchain *toolchain,
                            const wr_tool_request *request);
// Runs the program of that name under the prefix, or else the one with the tool's name.
bool wr_stock_execute(wr_arena *arena, const wr_toolchain *toolchain, const wr_tool *tool,
                      wr_strings arguments, const char *folder, wr_process_result *run,
                      wr_error *error);
// How a command ended and what it said, without its output.
wr_tool_result wr_command_result(wr_arena *arena, const wr_process_result *run);
wr_tool_result wr_command_unavailable(wr_arena *arena, const wr_error *error);
void wr_command_add(wr_arena *arena, wr_strings *command, wr_strings words);
