// Turns a model of the solver's into inputs for the interpreter.
#pragma once

#include "core/refinement/proof/execution/execution.h"

enum { WR_LONGEST_REPLAYED = 1 << 16 }; // Of a runtime array.

typedef WR_VECTOR(wr_input *) wr_inputs;

// What the model leaves open gets ordinary values. The solver knows nothing of most float
// operations, so a second input may give their operands ordinary values too. `condition` is what
// the model meets.
wr_inputs wr_model_inputs(wr_arena *arena, const wr_execution *execution, const wr_model *model,
                          wr_term *condition);
