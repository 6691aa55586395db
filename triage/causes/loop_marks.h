// A pass that copies a loop changes all of it, so there the marks come from the loop's form.
#pragma once

#include "core/spirv/module.h"

// At most one for each loop that the pass may have worked on, the outermost first.
wr_strings wr_marks_of_loops(wr_arena *arena, const wr_module *module, const char *pass);
// Whether it can give that mark.
bool wr_loop_mark_exists(const char *mark);
