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
} wr_reproduction;

wr_reproduction wr_reproduction_plan(wr_arena *arena, const wr_worker_settings *tested,
                                     const wr_finding *finding);
