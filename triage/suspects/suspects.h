// Points at the functions of the tool in which the fault is likely to be.
#pragma once

#include "core/judge/worker.h"
#include "triage/history.h"

// Sets the assessment's `suspects`: from the stack of a crash, from coverage where the linked tools
// have it, or else from what was rewritten. Those from coverage are slow to find, and so are kept.
void wr_suspects_find(wr_arena *arena, const wr_worker_settings *tested, const wr_finding *finding,
                      wr_assessment *assessment);
