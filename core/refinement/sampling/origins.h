// Which instructions of the original an instruction of the output stands for. Passes copy, move and
// renumber instructions, so this goes by the values that they compute.
#pragma once

#include "core/refinement/sampling/contract.h"

typedef struct wr_origins wr_origins;

typedef struct {
  const wr_instruction *instruction;
  uint32_t matches; // The inputs on which it gave the same value.
} wr_origin;
typedef WR_VECTOR(wr_origin) wr_origin_list;

// NULL unless both are modules, and one has decorations that set some computations apart from
// others.
wr_origins *wr_origins_create(wr_arena *arena, const wr_pair *pair);
// Takes the inputs of two runs that agree, and runs them again unless the blocks that `after`
// reached have been seen often enough.
void wr_origins_learn(wr_origins *origins, const wr_pair *pair, const wr_input *input,
                      const wr_input *output_input, const wr_run *after);
// Those with its opcode that nearly always gave its value. There are none for a new instruction.
wr_origin_list wr_origins_of(wr_arena *arena, const wr_origins *origins, uint32_t output_id);
