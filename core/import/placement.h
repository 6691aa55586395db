// Corrects the bindings and locations that glslang assigns where source has none. It counts them up
// from 0, so they shift with an edit, and its locations ignore those that the source does give.
#pragma once

#include "core/import/declarations.h"

// Where locations in `module`, which is made from the source, overlap, writes free ones into the
// source. So it does where a block's members have locations, for glslang then gives the block one
// too. Returns whether it wrote any.
bool wr_placement_separate(wr_arena *arena, wr_case *source, wr_words module);
// Gives the unplaced variables of a module the numbers of their namesakes in another.
void wr_placement_follow(wr_arena *arena, wr_case *module, wr_declarations unplaced,
                         const wr_case *leader);
