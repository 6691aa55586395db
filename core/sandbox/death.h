// The one reader of endings: it turns the way in which a linked tool or a command died into a
// finding.
#pragma once

#include "core/base/process.h"
#include "core/case/verdict.h"
#include "core/sandbox/stack.h"

// A zeroed wr_death knows nothing.
typedef struct {
  int signal;            // 0 when none ended the process.
  const wr_stack *stack; // May be NULL.
  size_t caller;         // If not 0, the frame that says most after the first.
  // If not NULL, last words that say more than the stack: as printed, and as a symptom has them.
  const char *message, *complaint;
} wr_death;

wr_ending wr_ending_of_process(const wr_process_result *run);
// For a crash or a passed limit. The finding blames nobody yet.
wr_verdict *wr_death_verdict(wr_arena *arena, wr_ending ending, const wr_death *death,
                             const char *log);
