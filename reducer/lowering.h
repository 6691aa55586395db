// Goes on from source to its module, where the bug lies in a pass and not in the front end.
#pragma once

#include "core/judge/worker.h"

bool wr_can_lower_to_module(const wr_case *source, const wr_verdict *verdict);
// A SPIR-V case with the source's symptom, and its verdict; or NULL. If it can, it has the passes
// and options of `original`, from which the source was reduced.
const wr_case *wr_lower_to_module(wr_arena *arena, const wr_worker_settings *settings,
                                  const wr_case *source, const wr_verdict *verdict,
                                  const wr_case *original, wr_verdict **lowered_verdict);
