// Asks Z3 whether a Boolean term can be true. Nothing else in wringer speaks to Z3.
#pragma once

#include "core/refinement/proof/terms/term.h"

typedef struct {
  uint64_t effort; // What is left, in Z3's count of resources.

} wr_solver;

typedef enum { WR_UNDECIDED, WR_IMPOSSIBLE, WR_POSSIBLE } wr_answer;

// A WR_TERM_INPUT in the query, with the values that the model gives it and its operands.
typedef struct {
  const wr_term *input;
  uint64_t bits, operands[3];
} wr_assignment;
typedef WR_VECTOR(wr_assignment) wr_model;

// How much of what both programs have built becomes a free variable. With any abstraction, a query
// is smaller and WR_POSSIBLE means nothing.
typedef enum {
  WR_ABSTRACT_ALL_BUT_CHOICES,
  WR_ABSTRACT_PRODUCTS_AND_FUNCTIONS,
  WR_ABSTRACT_NOTHING,
} wr_abstraction;

// Spends at most `effort`. `model` may be NULL; it lives in the arena of the terms.
wr_answer wr_solver_ask(wr_solver *solver, wr_term *condition, wr_abstraction abstraction,
                        uint64_t effort, wr_model *model);
// Guesses, and then tries each abstraction in turn. WR_POSSIBLE comes from the whole query.
wr_answer wr_solver_decide(wr_solver *solver, wr_term *condition, wr_model *model);
