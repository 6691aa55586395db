// Takes out of a shader as little as makes one bug go away.
#pragma once

#include "core/judge/worker.h"

// The bug's `reduced` case says what to try first. Unless `is_fine`, all the instructions that are
// like the one that the bug needs go with it. NULL if no cut that leaves a sound shader will do.
wr_case *wr_cut_bug(wr_arena *arena, const wr_worker_settings *tested, const wr_case *test_case,
                    const wr_verdict *verdict, const wr_case *reduced, bool is_fine);
// Whether the shader that got this verdict is valid, and defined where it was run.
bool wr_cut_is_sound(const wr_verdict *verdict);
