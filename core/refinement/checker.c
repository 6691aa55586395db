#include "core/refinement/checker.h"

wr_verdict *wr_refinement_check(wr_arena *arena, const wr_question *question) {
  const wr_checker *checkers[] = {&wr_identity_checker, &wr_sampling_checker, &wr_interface_checker,
                                  question->effort.prover};
  WR_SCOPED_ARENA(scratch);
  wr_memo memo = {&scratch};
  wr_question own = *question;
  if (!own.memo) own.memo = &memo;
  wr_verdict *verdict = NULL;
  for (size_t i = 0; i < WR_COUNT_OF(checkers) && !(verdict && wr_verdict_is_finding(verdict));
       i++) {
    if (checkers[i]) verdict = checkers[i]->check(arena, &own, verdict);
  }
  return verdict;
}
