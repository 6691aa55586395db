// Whether a module came through disassembly and assembly unchanged.
#pragma once

#include "core/case/verdict.h"

// `before` is valid. What text does not carry may differ: the header, the numbers of ids, padding
// and the payloads of NaNs. Where blocks were reordered, only the instructions' kinds are counted.
wr_verdict *wr_round_trip_compare(wr_arena *arena, wr_words before, wr_words after,
                                  bool blocks_were_reordered);
