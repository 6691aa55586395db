// Where a command crashes, found by running it again as a debugger would.
#pragma once

#include "core/base/process.h"

typedef struct {
  const char *file;     // The program or library, without its folder.
  const char *function; // Mangled; "" where the file has no symbol for the place.
  uint64_t offset;      // In the file as it is loaded.
} wr_stack_frame;

typedef struct {
  int signal; // 0 when none came, or the system forbids tracing.
  bool stack_overflow;
  bool wild_access;                 // A fault far from address 0.
  WR_VECTOR(wr_stack_frame) frames; // Innermost first.
} wr_command_stack;

// Stops at the first fatal signal in any thread or child, before a handler can hide it. The
// command's program must be a path.
wr_command_stack wr_command_trace(wr_arena *arena, const wr_command *command);
// The files that a process has loaded, for libdw. NULL without memory.
struct Dwfl *wr_process_image_open(pid_t process);
