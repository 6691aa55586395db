// The log of effects, and the instructions that invocations run together.
#include "core/refinement/proof/execution/invocation.h"

enum { MOST_QUERIES_TO_MEET = 6 };

typedef struct wr_meeting {
  uint64_t name, likeness;
  wr_joint_result result;
  wr_term *guard;
  wr_term_list operands;
} wr_meeting;

void wr_log_effect(wr_symbolic_run *run, uint64_t name, wr_symbolics values) {
  wr_log *log = &run->execution->effects->stores[run->side];
  wr_logged entry = {wr_guard(run), run->state->epoch, wr_word_term(run, 0), wr_word_term(run, 0),
                     wr_symbolic_defined(wr_term_constant(run->terms, 64, name))};
  wr_terms_charge(run->terms, 4 * (values.count + 1));
  WR_PUSH(run->arena, log, entry);
  for (size_t i = 0; i < values.count; i++) {
    entry.offset = wr_word_term(run, i + 1);
    entry.value = values.items[i];
    WR_PUSH(run->arena, log, entry);
  }
  run->state->epoch = wr_term_add(run->state->epoch, wr_word_term(run, 1));
}

// That `inner` runs where `outer` does not, or on other operands.
static wr_term *strays(const wr_meeting *inner, const wr_meeting *outer) {
  wr_term *differs = wr_term_not(outer->guard);
  for (size_t i = 0; i < inner->operands.count; i++)
    differs =
        wr_term_or(differs, wr_term_differs(inner->operands.items[i], outer->operands.items[i]));
  return wr_term_and(inner->guard, differs);
}

static bool has_same_operands(const wr_meeting *first, const wr_meeting *second) {
  return !first->operands.count || !memcmp(first->operands.items, second->operands.items,
                                           first->operands.count * sizeof(wr_term *));
}

typedef enum { AS_WRITTEN, SAME_COMPANY, MORE_COMPANY } test;

static bool matches(wr_symbolic_run *run, const wr_meeting *known, const wr_meeting *own, test how,
                    unsigned *queries) {
  if (how == AS_WRITTEN) return known->guard == own->guard && has_same_operands(known, own);
  if (run->side == WR_BEFORE)
    return how == MORE_COMPANY && wr_term_is_ones(wr_term_resolve(known->guard)) &&
           has_same_operands(known, own);
  if (known->likeness != own->likeness) return false;
  wr_term *fails = strays(known, own);
  if (how == SAME_COMPANY) fails = wr_term_or(fails, wr_term_and_not(own->guard, known->guard));
  if (!wr_term_is_constant(fails) && ++*queries > MOST_QUERIES_TO_MEET) return false;
  return wr_solver_decide(run->execution->solver, fails, NULL) == WR_IMPOSSIBLE;
}

static const wr_meeting *find(wr_symbolic_run *run, const wr_meeting *own, test last) {
  unsigned queries = 0;
  wr_terms_charge(run->terms, run->execution->meetings.count / 8);
  for (test how = AS_WRITTEN; how <= last; how++) {
    WR_FOREACH(known, &run->execution->meetings) {
      if ((*known)->name == own->name && matches(run, *known, own, how, &queries)) return *known;
    }
  }
  return NULL;
}

wr_joint_result wr_meet(wr_symbolic_run *run, uint64_t name, wr_term_list operands,
                        bool needs_same_company) {
  wr_execution *execution = run->execution;
  wr_meeting own = {wr_hash_combine(name + run->selectors, run->current_loop),
                    .guard = wr_guard(run), .operands = operands};
  WR_FOREACH(operand, &operands) {
    own.name = wr_hash_combine(own.name, (*operand)->width);
    own.likeness = wr_hash_combine(own.likeness, (*operand)->likeness);
  }
  const wr_meeting *known = find(run, &own, needs_same_company ? SAME_COMPANY : MORE_COMPANY);
  wr_terms_charge(run->terms, 4);
  uint64_t fresh = wr_hash_combine(own.name, run->terms->steps);
  own.result = known ? known->result : (wr_joint_result){fresh, wr_term_truth(run->terms, false)};
  // In narrower control flow the result is the same or undefined, so it cannot stand for the other.
  if (known && run->side == WR_BEFORE && known->guard != own.guard)
    own.result.is_undefined = wr_term_function(run->terms, 1, fresh, (wr_term_list){0});
  if (run->side == WR_BEFORE)
    WR_PUSH(run->arena, &execution->meetings, wr_arena_copy(run->arena, &own, sizeof own));
  return own.result;
}
