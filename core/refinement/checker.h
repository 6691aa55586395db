// The interface of a checker, which decides whether one program does all that another is defined to
// do, under a contract.
#pragma once

#include "core/case/verdict.h"
#include "core/tools/passes/contract.h"

typedef struct wr_checker wr_checker;

// How hard to look. A zeroed wr_effort samples in full, and proves nothing.
typedef struct {
  // For fuzzing: few inputs, all of which the full effort tries too. Its ok says only that a result
  // of each entry point was compared.
  bool is_quick;
  uint64_t step_limit;      // If not 0, a longer run of the original proves nothing.
  const wr_checker *prover; // May be NULL. Only programs that link the solver can set it.
  uint64_t prove_effort;    // In the solver's own count of resources.
} wr_effort;

// What the sampler keeps from one question about an original to the next. It starts zeroed.
typedef struct {
  wr_arena *arena;
  void *samples;
} wr_memo;

typedef WR_VECTOR(wr_words) wr_module_list;

typedef struct wr_question {
  // Both are valid, and one is a module. The inputs of `before`, if it has any, are the only ones
  // that count. Its entry point, if it names one, is the only one.
  const wr_artifact *before, *after;
  wr_contract contract;
  wr_effort effort;
  // May be NULL. An input that showed a difference in a like question. It is tried first, and takes
  // the place of the search for inputs that check more.
  const wr_input *hint;
  wr_memo *memo; // May be NULL. It is only ever used with one `before` and one effort.
  // May be NULL. Valid modules on the way from `before` to `after`, each one pass from the last,
  // under the same contract. Asking for them runs the optimiser once for each pass.
  wr_module_list (*modules_between)(wr_arena *arena, void *context);
  void *context;
} wr_question;

struct wr_checker {
  // Gets the verdict of the checkers before it, which is NULL or no finding, and returns that or a
  // better one. A finding blames nobody yet.
  wr_verdict *(*check)(wr_arena *arena, const wr_question *question, wr_verdict *so_far);
};

extern const wr_checker wr_identity_checker, wr_sampling_checker, wr_interface_checker;

// Asks the checkers in turn, until one has a finding.
wr_verdict *wr_refinement_check(wr_arena *arena, const wr_question *question);
// Whether some runner can say what a program in the language means.
bool wr_language_can_run(wr_language language);
// Gives `after` the inputs of `before`, with each resource where the contract has moved it.
void wr_refinement_carry_inputs(wr_arena *arena, const wr_artifact *before, wr_artifact *after,
                                wr_contract contract);
