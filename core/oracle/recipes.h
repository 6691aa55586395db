// What the toolchain's own optimiser says about pass flags.
#pragma once

#include "core/toolchain/toolchain.h"

// Fails with the optimiser's complaint unless it accepts all the flags.
bool wr_pass_flags_check(const wr_toolchain *toolchain, wr_strings flags, wr_error *error);
// The flags of core/passes that this release has.
wr_strings wr_pass_flags_known(wr_arena *arena, const wr_toolchain *toolchain);
// The passes of -O, -Os or --legalize-hlsl, without those that have no flag in core/passes or
// whose results cannot be compared.
wr_strings wr_recipe_expand(wr_arena *arena, const wr_toolchain *toolchain, const char *recipe);
