// Outside a workgroup, the interpreter has one invocation in a subgroup. There a sum, a maximum and
// a broadcast all give their operand, so runs cannot tell one from another, or from none.
#pragma once

#include "core/refinement/sampling/contract.h"

// The opcode of a subgroup operation that only one of two such programs uses, or 0.
uint32_t wr_lone_subgroups_difference(const wr_pair *pair);
