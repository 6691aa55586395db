// Finds what tells the failures of an unknown command apart.
#pragma once

#include "core/tools/tool.h"

// The line of a log that most likely says what went wrong.
const char *wr_command_complaint(wr_arena *arena, const char *log);
// The first line with the first of the phrases that the log has, or NULL.
const char *wr_command_line_with(wr_arena *arena, const char *log, wr_strings phrases);
// A line without its place, names and numbers.
const char *wr_command_cause(wr_arena *arena, const char *complaint);
// Adds its last words, and the caller that matters, to the death of a command that crashed.
// `admission` is NULL, or the line in which it owns up.
void wr_command_explain_crash(wr_arena *arena, wr_tool_result *result, const char *admission);
