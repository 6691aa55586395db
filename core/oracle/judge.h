// The one place that decides whether a case shows a bug.
#pragma once

#include "core/case/verdict.h"
#include "core/import/request.h"

// What a judging process is doing, kept where its parent can read it after a crash.
typedef struct {
  wr_tool_activity tool;
  bool blame_is_exact; // All but the last of the suspect's passes are known to be harmless.
  // A packed wr_verdict with the culprit, passes and module to name, should the optimiser die now.
  size_t suspect_size;
  uint8_t suspect[8 << 20];
} wr_judge_activity;

// Told what the last of a case's passes made of the module, to guide a fuzzing engine.
typedef struct {
  void (*optimized)(void *context, const char *pass, wr_words before, wr_words after);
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
  // Short cuts for a search whose result is judged again without them.
  bool ignores_meaning; // Runs no shader, so it finds no miscompile.
  uint64_t step_limit;  // If not 0, a longer run of the original proves nothing.
} wr_judge;

// Runs in the caller's process, which a crash of a linked tool ends: see worker.h.
wr_verdict *wr_judge_case(wr_arena *arena, const wr_judge *judge, const wr_case *test_case);
// Judges `after` as the output of an unnamed tool that was given the SPIR-V case `before`.
wr_verdict *wr_judge_pair(wr_arena *arena, const wr_judge *judge, const wr_case *before,
                          wr_words after);

// Whether a verdict that was reached pass by pass replaces the finding on the whole list.
static inline bool wr_stepwise_verdict_stands(const wr_verdict *stepwise) {
  return wr_verdict_is_finding(stepwise) || stepwise->misuses_pass;
}

// The finding for a tool in another process that crashed or timed out, or the internal error for
// one that could not be started. NULL when it succeeded or declined.
wr_verdict *wr_tool_failure_verdict(wr_arena *arena, wr_tool tool, const wr_tool_result *result);
// The name under which a tool is blamed: "spirv-val", "glslang".
const char *wr_tool_culprit(wr_tool tool);
