// What a reduced module shows about the fault behind it. Reduction has removed all that the fault
// does not need, so whatever is unusual in the rest is a mark. Marks only group findings: no
// verdict depends on them.
#pragma once

#include "core/spirv/module.h"

#define WR_MARK_DECORATION_GROUP "decoration-group"

// The most seldom used part of the language that it has, such as "debug-info"; or NULL.
const char *wr_mark_of_features(const wr_module *module);
// The operations that a pass rewrote, without those that merely pass a wrong value on.
wr_strings wr_marks_of_change(wr_arena *arena, const wr_module *before, const wr_module *after);
// The first way in which a loop departs from `for (i = 0; i < n; i++)`, or NULL.
const char *wr_mark_of_loops(const wr_module *module);
// Whether the name is one that wr_mark_of_features gives.
bool wr_mark_is_feature(const char *name);
