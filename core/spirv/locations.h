// How the inputs and outputs of a stage take up locations.
#pragma once

#include "core/spirv/decorations.h"

// At least 1. It stops counting far past what any device has.
uint32_t wr_type_location_count(const wr_module *module, uint32_t type);
// Whether its outermost array is over vertices or primitives, and so takes up no locations.
bool wr_variable_is_per_vertex(const wr_decorations *decorations, const wr_instruction *variable,
                               uint32_t execution_model);
