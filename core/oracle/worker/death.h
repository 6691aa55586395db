// Turns the way in which a tool died into a finding.
#pragma once

#include "core/oracle/judge.h"

typedef struct {
  wr_kind kind; // CRASH, HANG or OUT_OF_MEMORY.
  int signal;   // 0 when none ended it.
  bool stack_overflow;
  bool wild_access;  // A fault far from address 0.
  wr_strings frames; // Inside the tool, innermost first.
  const char *log;
} wr_death;

wr_verdict *wr_death_verdict(wr_arena *arena, const wr_death *death, const char *culprit);
// How many of the passes had started, by the stack; all of them where it does not tell. A pass that
// misuses memory may survive as the last of a run, and die once another follows.
size_t wr_death_passes_run(const wr_death *death, wr_strings passes);
