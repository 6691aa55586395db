// The difference across a pass, without ids, constants' values and the code that merely passes a
// value on: the operations that the pass rewrote.
#pragma once

#include "core/spirv/module.h"

#define WR_OF_CONSTANTS "(constants)"
#define WR_RESULT_IN_TEST "ResultInTest"
#define WR_LARGE_CONSTANT "LargeConstant"

// For a reduced case: "OpSNegate OpUDiv", "Min(constants)". A pass that copies or moves a loop
// rewrites all of it, so there they are what reduction could not make plain in the loops.
wr_strings wr_rewrite_of(wr_arena *arena, const wr_module *before, const wr_module *after,
                         const char *pass);
// Each name that may be left of those once the case is reduced.
wr_strings wr_rewrite_candidates(wr_arena *arena, const wr_module *before, const wr_module *after,
                                 const char *pass);
// The first operation on constants, for a pass that folds one and leaves it in place.
wr_strings wr_rewrite_first_fold(wr_arena *arena, const wr_module *module);
// Whether the functions above can give the name.
bool wr_rewrite_name_exists(const char *name);
