// What an Amber script must run to show a miscompile, where the finding's own module and witness
// will not do: that of a vertex or fragment shader, and that of a driver.
#pragma once

#include "core/judge/worker.h"

typedef struct {
  wr_words module;
  wr_strings passes;         // None where the module is already wrong, or the driver is.
  const wr_witness *witness; // NULL where the finding's own will do, or none can be had.
} wr_amber_case;

wr_amber_case wr_amber_case_of(wr_arena *arena, const wr_worker_settings *tested,
                               const wr_finding *finding);
