// Where a new block may start, for the mutations and for code that is grown into a module.
#pragma once

#include "core/spirv/cfg.h"

// Whether the block can end before `instruction`, which is in it.
bool wr_can_split_before(const wr_block *block, const wr_instruction *instruction);
