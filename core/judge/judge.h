// The one place that decides whether a case shows a bug.
#pragma once

#include "core/refinement/checker.h"
#include "core/sandbox/sandbox.h"
#include "core/tools/toolchain.h"

// Told what each step of the optimiser made of the module, to guide a fuzzing engine. `pass` is
// NULL for a step of several flags.
typedef struct {
  void (*optimized)(void *context, const char *pass, wr_words before, wr_words after);
  void *context;
} wr_judge_observer;

// A zeroed wr_judge uses the linked tools.
typedef struct {
  wr_toolchain toolchain;
  // May be NULL. Before each call of a tool, its note is the packed verdict to give if that dies.
  wr_activity *activity;
  wr_judge_observer observer;
  wr_effort effort;
  const wr_tool *optimizer; // The tool that takes the passes; NULL for spirv-opt.
  // Take the passes one by one from the start, so that a crash names its pass. Otherwise that
  // happens only after the whole list has shown a bug.
  bool stepwise;
  // A short cut for a module that is nearly always valid: it is validated only if the verdict is
  // not ok. The caller must judge again without this if a tool dies, as a worker does.
  bool trusts_input;
  bool ignores_meaning; // A short cut for a search: it runs no shader, so it finds no miscompile.
} wr_judge;

// Runs in the caller's process, which a crash of a linked tool ends: see worker.h.
wr_verdict *wr_judge_case(wr_arena *arena, const wr_judge *judge, const wr_case *test_case);
// Of the verdict on a whole list of passes and the one on the same passes one by one, the one to
// give.
wr_verdict *wr_verdict_after_blame(wr_verdict *whole, wr_verdict *stepwise);
