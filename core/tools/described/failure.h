// Finds what tells the failures of an unknown command apart.
#pragma once

#include "core/tools/tool.h"

// The line of a log that most likely says what went wrong.
const char *wr_command_complaint(wr_arena *arena, const char *log);
// That line without its place, names and numbers.
const char *wr_command_cause(wr_arena *arena, const char *complaint);
// Adds its last words, and the caller that matters, to the death of a command that crashed.
void wr_command_explain_crash(wr_arena *arena, wr_tool_result *result);
