// How to see a finding with stock tools only: the files to create, and the commands to run on them.
#pragma once

#include "core/judge/worker.h"

typedef struct {
  const char *name; // Relative, and never outside the working folder.
  const char *text; // Lines that can be pasted into a shell; NULL where only `data` will do.
  wr_bytes data;
} wr_reproduction_file;

typedef struct {
  wr_strings arguments;
  const char *remark; // What the command shows; may be "".
} wr_reproduction_step;

typedef struct {
  WR_VECTOR(wr_reproduction_file) files;
  WR_VECTOR(wr_reproduction_step) steps; // The last is the one that shows the bug.
  bool needs_numeric_ids;                // Assembly with named ids does not show the bug.
} wr_reproduction;

wr_reproduction wr_reproduction_plan(wr_arena *arena, const wr_worker_settings *tested,
                                     const wr_case *test_case, const wr_verdict *verdict);
// Puts `passes` in the place of the verdict's, in the command that runs those.
void wr_reproduction_use_passes(wr_arena *arena, wr_reproduction *plan, const wr_verdict *verdict,
                                wr_strings passes);
