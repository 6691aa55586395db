// One attempt at a proof: both programs run under one plan, and the solver is asked what remains.
#pragma once

#include "core/refinement/proof/execution/execution.h"

// What attempts on one pair of entry points share.
typedef struct {
  const wr_instruction *entries[WR_SIDE_COUNT];
  bool fixes_spec_constants;
  wr_solver *solver;
  // May be NULL. Runs both programs on an input, and says whether that settled the question.
  bool (*replay)(void *context, const wr_input *input);
  void *context;
} wr_proof_task;

typedef struct {
  wr_arena arena;
  const wr_proof_task *task;
  wr_execution execution;
  wr_obligations obligations;
  wr_term *counts;     // Whether an input does.
  const char *failure; // NULL so far as all is well.
  bool has_run, is_too_large;
} wr_attempt;

// The attempt must be zeroed or used, and its arena released in the end. False with a `failure`.
bool wr_attempt_run(wr_attempt *attempt, const wr_proof_task *task, wr_execution_plan plan);
bool wr_attempt_has_cut(const wr_attempt *attempt);
// Whether every obligation is impossible. If one is not, `replays` tries the solver's input.
bool wr_attempt_discharge(wr_attempt *attempt, bool replays);
// Whether some input that counts meets the condition, which may be NULL. `replays` tries it.
wr_answer wr_attempt_reach(wr_attempt *attempt, wr_term *condition, bool replays);
