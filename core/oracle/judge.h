// The one place that decides whether a case shows a bug.
#pragma once

#include "core/case/verdict.h"
#include "core/toolchain/toolchain.h"

// What a judging process is doing, kept where its parent can read it after a crash.
typedef struct {
  wr_tool_activity tool;
  volatile uint32_t passes_running; // How many of the expanded passes the optimiser was given.
  volatile bool blame_is_exact;     // All but the last of those are known to be harmless.
} wr_judge_activity;

// Told about each run of the optimiser on a case's whole pass list, to guide a fuzzing engine.
typedef struct {
  void (*optimized)(void *context, wr_strings passes, wr_words before, wr_words after);
  void *context;
} wr_judge_observer;

// A zeroed wr_judge uses the linked tools.
typedef struct {
  wr_toolchain toolchain;
  wr_judge_activity *activity; // May be NULL.
  wr_judge_observer observer;
  // Go through the pass list prefix by prefix from the start, so that a crash names its pass.
  // Otherwise that happens only after the whole list has shown a bug.
  bool stepwise;
} wr_judge;

// Runs in the caller's process, which a crash of a linked tool ends: see worker.h.
wr_verdict *wr_judge_case(wr_arena *arena, const wr_judge *judge, const wr_case *test_case);
// Judges `after` as the output of an unnamed tool that was given the SPIR-V case `before`.
wr_verdict *wr_judge_pair(wr_arena *arena, const wr_judge *judge, const wr_case *before,
                          wr_words after);

// A request with the case's shader, environment, options and attachments, and no passes.
wr_tool_request wr_case_tool_request(wr_arena *arena, const wr_case *test_case, wr_tool tool);
