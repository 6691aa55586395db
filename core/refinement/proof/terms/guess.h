// Evaluates terms on made-up values, which often meets a condition far sooner than the solver.
#pragma once

#include "core/refinement/proof/terms/solver.h"

// Whether one of a few guesses makes the Boolean true. `model` may be NULL.
bool wr_guess(wr_solver *solver, wr_term *condition, wr_model *model);
