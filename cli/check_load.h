// The case for one file, or one pair, of `check`.
#pragma once

#include "cli/check_file.h"

bool wr_check_read(wr_arena *arena, const wr_checking *checking, wr_check_item *item,
                   wr_error *error);
// For an item that has been read. That of a pair is the first module, with the second as its given
// output.
wr_case *wr_check_load(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                       wr_error *error);
