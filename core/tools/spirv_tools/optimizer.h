// What the toolchain's own optimiser says about pass flags.
#pragma once

#include "core/tools/toolchain.h"

// Fails with the optimiser's complaint unless it accepts all the flags.
bool wr_pass_flags_check(const wr_toolchain *toolchain, wr_strings flags, wr_error *error);
// The flags of the table of passes that this release has.
wr_strings wr_pass_flags_known(wr_arena *arena, const wr_toolchain *toolchain);
