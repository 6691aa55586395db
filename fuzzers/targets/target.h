// A fuzz target says which cases to make. One harness runs them all.
#pragma once

#include "core/case/case.h"

typedef struct {
  const char *name; // The program is wringer-fuzz-NAME.
  wr_task task;
  wr_language language;
  const char *recipe; // If not NULL, the one flag that every case has for passes.
  unsigned share;     // Of the time when all targets run, before their yield adjusts it.
} wr_fuzz_target;

enum { WR_FUZZ_TARGET_LIMIT = 32 };
// The name under which one process runs all targets.
#define WR_ALL_TARGETS "all"

extern const wr_fuzz_target *const wr_fuzz_targets[];
extern const size_t wr_fuzz_target_count;

// Both return an index in wr_fuzz_targets; the first gives the count for an unknown name.
size_t wr_fuzz_target_find(const char *name);
size_t wr_fuzz_target_of(const wr_case *test_case);
