// The files that `check` is to look at, in an order that depends only on their names.
#pragma once

#include "cli/check_file.h"

// Files as they are given, and all that is below the folders.
wr_check_items wr_check_list(wr_arena *arena, wr_strings paths);
// Every relative path that is in either folder.
wr_check_items wr_check_list_pairs(wr_arena *arena, const char *before, const char *after);
