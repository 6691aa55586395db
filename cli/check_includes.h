// The -I folders of the two sides of a comparison. With the same for both, an edit to a header
// would go unseen.
#pragma once

#include "core/base/text.h"

// The two paths lie in two trees, whose roots are what is left of them without their common end:
// "base" and "." for base/shaders and shaders. A folder of either tree is replaced, for each side,
// by that side's folder at the same place, if it has one. Both lists are the given ones at first.
void wr_check_pair_include_folders(wr_arena *arena, wr_strings paths, wr_strings *before,
                                   wr_strings *after);
