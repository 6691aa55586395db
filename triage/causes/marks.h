// What a reduced module shows about the cause behind it. Reduction has removed all that the cause
// does not need, so whatever is unusual in the rest is a mark. Marks only group findings: no
// verdict depends on them.
#pragma once

#include "core/spirv/module.h"

#define WR_MARK_DECORATION_GROUP "decoration-group"
#define WR_MARK_VOLATILE "volatile"
#define WR_MARK_NULL_COMPONENT "null-component"

// The seldom-used parts of the language that it has, the rarest first: "debug-info".
wr_strings wr_marks_of_features(wr_arena *arena, const wr_module *module);
// The operations that a pass rewrote, without those that merely pass a wrong value on. A pass
// that `folds` has other code for an operation on constants, so that is another mark.
wr_strings wr_marks_of_change(wr_arena *arena, const wr_module *before, const wr_module *after,
                              bool folds);
// The first operation on constants, for a pass that folds one and leaves it in place.
wr_strings wr_marks_of_first_fold(wr_arena *arena, const wr_module *module);
// All that it rewrote, for a case that is not yet reduced.
wr_strings wr_marks_of_any_change(wr_arena *arena, const wr_module *before, const wr_module *after);
// Whether the name is one that wr_marks_of_features gives.
bool wr_mark_is_feature(const char *name);
// Whether any function here can give it.
bool wr_mark_exists(const char *mark);
