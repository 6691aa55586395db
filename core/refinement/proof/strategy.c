#include "core/refinement/proof/strategy.h"

#include "core/refinement/proof/execution/induction.h"

// For a loop that has a known count but may also be left early.
enum { KNOWN_DEPTH = 64 };

// `unrolled` has the loops to take, or is NULL for all.
static bool holds_by_induction(const wr_proof_task *task, const wr_attempt *unrolled) {
  bool holds = false, is_worth_another = true;
  for (int by_likeness = 0; by_likeness < 2 && !holds && is_worth_another; by_likeness++) {
    WR_SCOPED_ARENA(arena);
    wr_induction induction = {&arena, .takes_all_loops = !unrolled, by_likeness};
    for (wr_side side = 0; unrolled && side < WR_SIDE_COUNT; side++)
      induction.loops[side] = unrolled->execution.runs[side].cut_loops;
    wr_attempt attempt = {0};
    is_worth_another =
        wr_attempt_run(&attempt, task,
                       (wr_execution_plan){WR_UNROLLING_DEPTH, KNOWN_DEPTH, &induction}) &&
        !wr_attempt_has_cut(&attempt);
    holds = is_worth_another && wr_attempt_discharge(&attempt, false);
    wr_arena_release(&attempt.arena);
  }
  return holds;
}

// An induction is only a part of the effort, so that a failure leaves some to find a witness with.
static bool try_induction(const wr_proof_task *task, const wr_attempt *unrolled) {
  uint64_t reserve = task->solver->effort / 2;
  task->solver->effort -= reserve;
  bool holds = (unrolled && holds_by_induction(task, unrolled)) || holds_by_induction(task, NULL);
  task->solver->effort += reserve;
  return holds;
}

static wr_proof conclude(wr_arena *arena, wr_attempt *attempt) {
  if (!attempt->has_run || !wr_attempt_discharge(attempt, true))
    return (wr_proof){WR_ASSURANCE(TESTED), wr_arena_string(arena, attempt->failure),
                      attempt->has_run && !attempt->execution.objection};
  if (!wr_attempt_has_cut(attempt)) return (wr_proof){WR_ASSURANCE(PROVED)};
  // A bound that every input exceeds says nothing.
  wr_term *is_whole = wr_term_not(attempt->execution.runs[WR_BEFORE].is_cut);
  wr_solver *solver = attempt->task->solver;
  if (wr_solver_ask(solver, is_whole, WR_ABSTRACT_ALL_BUT_CHOICES, solver->effort / 4, NULL) ==
          WR_IMPOSSIBLE ||
      wr_solver_ask(solver, is_whole, WR_ABSTRACT_NOTHING, solver->effort / 4, NULL) ==
          WR_IMPOSSIBLE)
    return (wr_proof){WR_ASSURANCE(TESTED), "a loop is too long to unroll, and induction failed"};
  return (wr_proof){WR_ASSURANCE(BOUNDED), "induction over its loops failed", true};
}

wr_proof wr_prove_entry_point(wr_arena *arena, const wr_proof_task *task, wr_attempt *unrolled) {
  wr_attempt_run(unrolled, task, (wr_execution_plan){WR_UNROLLING_DEPTH, KNOWN_DEPTH});
  bool has_loops = unrolled->execution.runs[WR_BEFORE].has_loops;
  bool wants_induction = has_loops && (unrolled->is_too_large || wr_attempt_has_cut(unrolled));
  if (wants_induction && try_induction(task, unrolled->has_run ? unrolled : NULL))
    return (wr_proof){WR_ASSURANCE(PROVED)};
  if (has_loops && unrolled->is_too_large)
    wr_attempt_run(unrolled, task, (wr_execution_plan){WR_UNROLLING_DEPTH, WR_UNROLLING_DEPTH});
  wr_proof proof = conclude(arena, unrolled);
  if (!proof.assurance && unrolled->has_run && has_loops && !wants_induction &&
      try_induction(task, NULL))
    return (wr_proof){WR_ASSURANCE(PROVED)};
  return proof;
}
