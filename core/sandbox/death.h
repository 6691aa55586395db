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

// The log of a process that is UNAVAILABLE because an allocation failed below the memory limit.
#define WR_NO_ROOM "too little memory is allowed here: raise ulimit -v, or lower --memory-limit"

bool wr_log_tells_of_no_memory(const char *log);
static inline bool wr_process_lacked_room(const wr_process_result *run) {
  return run->was_cramped && run->exit_status && !run->out_of_memory && !run->timed_out &&
         wr_log_tells_of_no_memory(run->errors);
}

wr_ending wr_ending_of_process(const wr_process_result *run);
// For a crash or a passed limit, a finding that blames nobody yet. Lack of room is our own error.
wr_verdict *wr_death_verdict(wr_arena *arena, wr_ending ending, const wr_death *death,
                             const char *log);
