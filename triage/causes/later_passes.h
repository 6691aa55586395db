// The passes of a case that a bug in one of them has left untested.
#pragma once

#include "core/tools/tool.h"

// The case's passes with recipes expanded, unless it is a recipe that is guilty.
wr_strings wr_passes_around(wr_arena *arena, wr_toolchain toolchain, const wr_case *test_case,
                            const char *guilty);
// The flags from `first` on, without `dropped`. Empty if only settings are left.
wr_strings wr_passes_remaining(wr_arena *arena, wr_strings passes, size_t first,
                               const char *dropped);
