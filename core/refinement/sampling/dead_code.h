// What a module shows by its text alone.
#pragma once

#include "core/refinement/sampling/coverage.h"

// Sets `is_dead` on the blocks that no run reaches, and if `trusts_unreachable` on those that end
// in OpUnreachable. Returns whether there are any of the second sort.
bool wr_mark_dead_blocks(const wr_runner *runner, wr_block_state *blocks, bool trusts_unreachable);
// Whether no block has an instruction that anything outside the shader could notice.
bool wr_has_nothing_to_write(const wr_runner *runner);
