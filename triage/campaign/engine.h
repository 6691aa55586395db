// The fuzzing engines that a campaign can drive. Each is one file that makes a command line.
#pragma once

#include "core/base/process.h"

enum { WR_LARGEST_FUZZED_CASE = 64 << 10 };

// One process's part of a campaign.
typedef struct {
  const char *folder;    // An absolute path.
  const char *workspace; // Shared by the jobs, and removed when they end.
  wr_strings corpus;     // The paths of its files.
  unsigned index;
  uint32_t seed; // Never 0.
  uint64_t runs; // It exits with status 0 after that many; 0 for no limit.
} wr_engine_job;

typedef struct wr_engine {
  const char *name;
  // Fills in the arguments, and may add to the environment, which has the harness's settings.
  bool (*prepare)(wr_arena *arena, const wr_engine_job *job, wr_command *command, wr_error *error);
  int stop_signal; // On which it finishes its run and exits.
} wr_engine;

// The first is the default.
extern const wr_engine *const wr_engines[];
extern const size_t wr_engine_count;
