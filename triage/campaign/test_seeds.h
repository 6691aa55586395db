// Makes a seed of a module from a compiler's own tests.
#pragma once

#include "core/import/test_sources.h"
#include "core/judge/worker.h"
#include "mutators/settings.h"

typedef struct {
  const wr_mutation_settings *settings;
  wr_toolchain tools; // From wr_worker_toolchain, because many tests are there to provoke them.
  uint64_t seed;
} wr_seed_maker;

// A valid case whose values reach an output, with the pass that the test is for. NULL where the
// module is invalid or too large.
wr_case *wr_test_seed(wr_arena *arena, const wr_seed_maker *maker, const char *source_path,
                      const wr_test_module *test);
