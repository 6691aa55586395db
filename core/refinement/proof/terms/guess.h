// Evaluates terms on made-up values, which often meets a condition far sooner than the solver.
#pragma once

#include "core/refinement/proof/terms/solver.h"

// Whether one of a few guesses makes the Boolean true. `model` may be NULL.
bool wr_guess(wr_solver *solver, wr_term *condition, wr_model *model);
// Conditions under which an integer or a Boolean in `root`, which one program has and the other
// lacks, has another value than it has on every guess. It lists those that feed a choice or an
// uninterpreted function, the outermost first.
wr_term_list wr_rare_events(wr_solver *solver, wr_term *root);
