#include "core/refinement/proof/terms/guess.h"

#include "core/base/hash.h"
#include "core/numeric/scalar.h"

enum { GUESSES = 8, MOST_TERMS = 20000, EVALUATIONS_IN_A_UNIT = 8 };

// Inputs are mostly small, so that they can be indices. Boolean functions tell of trouble.
static uint64_t make_up(const wr_term *term, uint64_t hash, unsigned guess) {
  static const uint64_t INPUT_MASKS[GUESSES] = {1, 3, 3, 7, 15, 255, UINT64_MAX, UINT64_MAX};
  const wr_map_value *usual =
      term->kind == WR_TERM_INPUT ? wr_map_find(&term->owner->usual_inputs, term->value) : NULL;
  if (usual) return usual->number & wr_width_mask(term->width);
  if (term->kind == WR_TERM_INPUT) hash = (hash & INPUT_MASKS[guess]) + guess % 2;
  return term->width == 1 && term->count && term->kind != WR_TERM_INPUT
             ? 0
             : hash & wr_width_mask(term->width);
}

static void evaluate(wr_map *values, const wr_term *term, unsigned guess, wr_model *model) {
  wr_assignment assignment = {term};
  uint64_t hash = wr_hash_combine(wr_hash_combine(term->value, term->kind), guess);
  for (uint32_t i = 0; i < term->count; i++) {
    uint64_t operand = wr_map_find(values, (uintptr_t)term->operands[i])->number;
    if (i < WR_COUNT_OF(assignment.operands)) assignment.operands[i] = operand;
    hash = wr_hash_combine(hash, operand);
  }
  assignment.bits = term->kind >= WR_TERM_INPUT ? make_up(term, hash, guess)
                                                : wr_term_evaluate(term, assignment.operands);
  wr_map_find(values, (uintptr_t)term)->number = assignment.bits;
  if (model && term->kind == WR_TERM_INPUT) WR_PUSH(term->owner->arena, model, assignment);
}

static wr_term_list list_terms(wr_arena *arena, wr_solver *solver, wr_term *root, wr_map *values) {
  wr_term_list order = wr_terms_in_order(arena, root, values, MOST_TERMS, NULL, NULL);
  solver->effort -= WR_MIN(solver->effort, values->count * GUESSES / EVALUATIONS_IN_A_UNIT);
  return order;
}

static bool is_candidate(const wr_term *user, uint32_t index) {
  const wr_term *operand = user->operands[index];
  return (user->kind > WR_TERM_INPUT || (user->kind == WR_TERM_CHOOSE && !index)) &&
         operand->count && operand->kind < WR_TERM_INPUT && !wr_term_is_shared(operand);
}

wr_term_list wr_rare_events(wr_solver *solver, wr_term *root) {
  WR_SCOPED_ARENA(arena);
  wr_map values = {0}, first = {0}, is_settled = {0};
  wr_term_list order = list_terms(&arena, solver, root, &values), events = {0};
  for (unsigned guess = 0; guess < GUESSES; guess++) {
    WR_FOREACH(term, &order) {
      evaluate(&values, *term, guess, NULL);
      uint64_t value = wr_map_find(&values, (uintptr_t)*term)->number;
      if (!guess) wr_map_insert(&arena, &first, (uintptr_t)*term)->number = value;
      if (wr_map_find(&first, (uintptr_t)*term)->number != value)
        wr_map_insert(&arena, &is_settled, (uintptr_t)*term)->number = true;
    }
  }
  for (size_t i = order.count; i--;) {
    for (uint32_t k = 0; k < order.items[i]->count; k++) {
      wr_term *operand = order.items[i]->operands[k];
      if (!is_candidate(order.items[i], k) ||
          wr_map_insert(&arena, &is_settled, (uintptr_t)operand)->number++)
        continue;
      uint64_t usual = wr_map_find(&first, (uintptr_t)operand)->number;
      WR_PUSH(root->owner->arena, &events, wr_term_differs(operand, wr_term_like(operand, usual)));
    }
  }
  return events;
}

bool wr_guess(wr_solver *solver, wr_term *condition, wr_model *model) {
  WR_SCOPED_ARENA(arena);
  wr_map values = {0};
  wr_term_list order = list_terms(&arena, solver, condition, &values);
  // The solver may know more of these than that they are functions.
  WR_FOREACH(term, &order) {
    if ((*term)->kind == WR_TERM_FLOAT_PRECISE) return false;
  }
  for (unsigned guess = 0; order.count && guess < GUESSES; guess++) {
    if (model) model->count = 0;
    WR_FOREACH(term, &order) evaluate(&values, *term, guess, model);
    if (wr_map_find(&values, (uintptr_t)condition)->number) return true;
  }
  return false;
}
