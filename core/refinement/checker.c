#include "core/refinement/checker.h"

wr_verdict *wr_refinement_check(wr_arena *arena, const wr_question *question) {
  const wr_checker *checkers[] = {&wr_identity_checker, &wr_sampling_checker, &wr_interface_checker,
                                  question->effort.prover};
  wr_verdict *verdict = NULL;
  for (size_t i = 0; i < WR_COUNT_OF(checkers) && !(verdict && wr_verdict_is_finding(verdict));
       i++) {
    if (checkers[i]) verdict = checkers[i]->check(arena, question, verdict);
  }
  return verdict;
}
