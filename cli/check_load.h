// The case for one file, or one pair, of `check`.
#pragma once

#include "cli/check_file.h"

// That of a pair is the first module, with the second as its given output.
wr_case *wr_check_load(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                       wr_error *error);
