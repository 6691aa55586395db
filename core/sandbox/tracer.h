// Where a command crashes, found by running it again as a debugger would.
#pragma once

#include "core/base/process.h"
#include "core/sandbox/stack.h"

// Stops at the first fatal signal in any thread or child, before a handler can hide it. NULL when
// none came, or the system forbids tracing. The command's program must be a path.
const wr_stack *wr_command_trace(wr_arena *arena, const wr_command *command);
