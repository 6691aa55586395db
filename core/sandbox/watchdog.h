// Ends a sandbox's process when it crashes or passes a limit, and first records where it was.
#pragma once

#include "core/sandbox/sandbox.h"

typedef struct {
  const wr_activity *activity;
  wr_last_moment *last_moment; // In memory that the parent shares.
  // The time holds for one call of a tool, and the memory is beyond what the process starts with.
  wr_process_limits limits;
  const wr_sandbox_job *job;
} wr_watchdog_settings;

// Takes over the process's fatal signals and sanitizer reports.
void wr_watchdog_start(const wr_watchdog_settings *settings);
// Whether so much has leaked or stayed cached that the next request could be blamed for it.
bool wr_watchdog_memory_is_tight(void);
