// The crashes and hangs that one process of a campaign has often met. To find the guilty pass again
// would cost another death or two, each as dear as several cases.
#pragma once

#include "core/base/map.h"
#include "core/judge/worker.h"

typedef struct {
  wr_arena *arena;
  wr_map counts;  // By the hash of a key.
  bool explained; // The death that it was last asked about. The caller clears this.
} wr_common_deaths;

// For a verdict that was judged in full. It ignores any that is no death.
void wr_common_deaths_add(wr_common_deaths *deaths, const wr_verdict *verdict);
// It explains most deaths that a pass of the case has often had with the same frames. The rest are
// judged in full, because another bug may lead to the same place.
wr_death_memory wr_common_deaths_memory(wr_common_deaths *deaths);
