// Which of two instructions of the same size is the plainer. Reduction moves toward the plain one,
// so that different cases of one bug end alike.
#pragma once

#include "core/spirv/module.h"

enum { WR_SMALL_NUMBER_LIMIT = 5 };

// The bits of a whole number below that limit, in a scalar type.
uint64_t wr_small_number(const wr_module *module, uint32_t type, unsigned number);
// How many of its opcode, type and operands have a plainer alternative.
uint64_t wr_instruction_oddity(const wr_instruction *instruction);
// The sum of its literal numbers.
uint64_t wr_instruction_magnitude(const wr_instruction *instruction);
// Whether an OpEntryPoint is neither a compute shader nor a kernel.
bool wr_stage_is_graphics(const wr_instruction *entry_point);
