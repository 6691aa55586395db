// Ends a worker process when it crashes or passes a limit, and first records where it was.
#pragma once

#include "core/case/case.h"
#include "core/toolchain/toolchain.h"

// Lives in memory that the worker's parent shares.
typedef struct {
  wr_kind kind; // NONE while the process lives.
  int signal;
  bool stack_overflow, wild_access;
  size_t frame_count;
  void *frames[96]; // Each lies inside the instruction that its frame was executing.
} wr_last_moment;

typedef struct {
  const wr_tool_activity *activity;
  wr_last_moment *last_moment;
  // Processor time, so that a busy machine makes no hang. It holds for one call of a tool.
  double timeout_seconds;
  unsigned memory_limit_mib; // Beyond what the process holds at the start.
} wr_watchdog_settings;

// Takes over the process's fatal signals and sanitizer reports.
void wr_watchdog_start(const wr_watchdog_settings *settings);
// Whether so much has leaked or stayed cached that the next case could be blamed for it.
bool wr_watchdog_memory_is_tight(void);
