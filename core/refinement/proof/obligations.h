// What must be impossible for the output to refine the original, as many small conditions.
#pragma once

#include "core/refinement/proof/execution/execution.h"

// Both programs must have run. Conditions that are plainly false are left out.
void wr_add_obligations(wr_execution *execution, wr_obligations *obligations);
// The inputs that count: the original has no undefined behaviour, and none of its loops was cut.
wr_term *wr_inputs_that_count(wr_execution *execution);
