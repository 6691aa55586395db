// The baseline's optimiser as a linked tool. Its programs take many times as long, and their
// crashes have no stack.
#pragma once

#include "core/judge/worker.h"

// NULL unless wringer was built with the libraries of this very prefix.
const wr_tool *wr_linked_baseline_open(wr_arena *arena, const char *prefix);
// A worker that judges with it in the place of the optimiser. All other tools are the patched ones.
wr_worker *wr_linked_baseline_worker(const wr_tool *optimizer, wr_worker_settings settings);
