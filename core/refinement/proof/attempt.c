#include "core/refinement/proof/attempt.h"

#include "core/refinement/proof/execution/induction.h"
#include "core/refinement/proof/model.h"
#include "core/refinement/proof/obligations.h"
#include "core/refinement/proof/terms/guess.h"

enum {
  // A step takes about 16 bytes, and is worth a part of one of the solver's units.
  MOST_STEPS = 4000000,
  STEPS_IN_A_UNIT = 4,
  MOST_GUESSES = 20,
  MOST_FAILURES = 4, // Of obligations, before the search for a witness ends.
  MOST_RARE_EVENTS = 3,
  FURTHEST_WORKGROUP = 65535,
};

static uint32_t narrowest_number(const wr_module *module) {
  uint32_t width = 32;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpTypeInt || each->opcode == SpvOpTypeFloat)
      width = WR_MIN(width, WR_MAX(each->operands[0], 8));
  }
  return width;
}

static bool keeps_ids(const wr_module *before, const wr_module *after) {
  for (const wr_instruction *each = after->first; each->opcode != SpvOpFunction;
       each = each->next) {
    const wr_instruction *old = wr_module_definition(before, each->result);
    if (each->opcode == SpvOpVariable && each->operands[0] != SpvStorageClassPrivate &&
        !(old && old->opcode == SpvOpVariable && old->operands[0] == each->operands[0]))
      return false;
  }
  return true;
}

static void start(wr_attempt *attempt, wr_execution_plan plan, jmp_buf *escape) {
  const wr_proof_task *task = attempt->task;
  const wr_module *before = task->entries[WR_BEFORE]->module,
                  *after = task->entries[WR_AFTER]->module;
  wr_arena_release(&attempt->arena);
  *attempt = (wr_attempt){.task = task};
  plan.fixes_spec_constants = task->fixes_spec_constants;
  attempt->execution = (wr_execution){
      {&attempt->arena,
       .step_limit = WR_MIN(MOST_STEPS, task->solver->effort * STEPS_IN_A_UNIT / 2), escape},
      task->solver,
      plan,
      {{task->entries[WR_BEFORE]}, {task->entries[WR_AFTER]}},
      .unit = WR_MIN(narrowest_number(before), narrowest_number(after)),
      .keeps_ids = keeps_ids(before, after)};
}

// False if an induction wants another run.
static bool run_both(wr_attempt *attempt) {
  wr_execution *execution = &attempt->execution;
  wr_induction *induction = execution->plan.induction;
  wr_execute_side(execution, WR_BEFORE);
  wr_execute_side(execution, WR_AFTER);
  if (induction && !wr_induction_settle(induction, execution, &attempt->obligations)) return false;
  wr_add_obligations(execution, &attempt->obligations);
  attempt->counts = wr_inputs_that_count(execution);
  return attempt->has_run = true;
}

static bool run_once(wr_attempt *attempt, wr_execution_plan plan) {
  jmp_buf escape;
  wr_terms *terms = &attempt->execution.terms;
  start(attempt, plan, &escape);
  bool is_over = setjmp(escape) ? true : run_both(attempt);
  attempt->failure = terms->refusal;
  attempt->is_too_large = terms->steps > terms->step_limit;
  wr_solver *solver = attempt->task->solver;
  solver->effort -= WR_MIN(solver->effort, terms->steps / STEPS_IN_A_UNIT);
  // Only a few terms for each query are still to come, and none that could be refused.
  terms->step_limit = UINT64_MAX;
  terms->escape = NULL;
  return is_over;
}

bool wr_attempt_run(wr_attempt *attempt, const wr_proof_task *task, wr_execution_plan plan) {
  attempt->task = task;
  for (int guess = 0; guess < MOST_GUESSES; guess++)
    if (run_once(attempt, plan)) return attempt->has_run;
  attempt->failure = "the values that its loops carry could not be matched";
  return false;
}

bool wr_attempt_has_cut(const wr_attempt *attempt) {
  const wr_trace_of_run *runs = attempt->execution.runs;
  return runs[WR_BEFORE].cut_loops.count || runs[WR_AFTER].cut_loops.count;
}

// The interpreter runs whole workgroups, so the buffers should have room for all.
static wr_term *is_handy(wr_execution *execution, bool is_small) {
  wr_terms *terms = &execution->terms;
  wr_term *handy = wr_term_truth(terms, true);
  WR_FOREACH(length, &execution->lengths) {
    wr_term *limit = wr_term_like(*length, is_small ? WR_HANDY_LENGTH : WR_LONGEST_REPLAYED);
    handy = wr_term_and(handy,
                        is_small ? wr_term_equal(*length, limit) : wr_term_below(*length, limit));
  }
  for (size_t i = 0; i < 3 && execution->workgroup[i]; i++)
    handy = wr_term_and(
        handy, wr_term_below(execution->workgroup[i],
                             wr_term_constant(terms, 32, is_small ? 1 : FURTHEST_WORKGROUP)));
  return handy;
}

static bool replay_model(wr_attempt *attempt, const wr_model *model, wr_term *condition) {
  const wr_proof_task *task = attempt->task;
  wr_inputs inputs = wr_model_inputs(&attempt->arena, &attempt->execution, model, condition);
  WR_FOREACH(input, &inputs) {
    if (task->replay(task->context, *input)) return true;
  }
  return false;
}

static bool has_great_length(const wr_execution *execution, const wr_model *model) {
  WR_FOREACH(each, model) {
    const wr_source *source = wr_map_find(&execution->sources, each->input->value)->pointer;
    if (source->kind == WR_SOURCE_LENGTH && each->bits > WR_HANDY_LENGTH) return true;
  }
  return false;
}

// A small witness is worth a second query.
static bool replay(wr_attempt *attempt, wr_term *condition, const wr_model *first) {
  wr_solver *solver = attempt->task->solver;
  if (!attempt->task->replay) return false;
  bool is_great = has_great_length(&attempt->execution, first);
  if (!is_great && replay_model(attempt, first, condition)) return true;
  for (int is_small = 1; is_small >= 0; is_small--) {
    wr_term *narrower = wr_term_and(condition, is_handy(&attempt->execution, is_small));
    wr_model model;
    if (wr_solver_ask(solver, narrower, WR_ABSTRACT_NOTHING, solver->effort / 2, &model) ==
        WR_POSSIBLE)
      return replay_model(attempt, &model, narrower);
  }
  return is_great && replay_model(attempt, first, condition);
}

wr_answer wr_attempt_reach(wr_attempt *attempt, wr_term *condition, bool replays) {
  wr_model model;
  condition = condition ? wr_term_and(condition, attempt->counts) : attempt->counts;
  wr_solver *solver = attempt->task->solver;
  wr_answer answer =
      wr_solver_ask(solver, condition, WR_ABSTRACT_NOTHING, solver->effort / 4, &model);
  if (answer == WR_POSSIBLE && replays) replay(attempt, condition, &model);
  return answer;
}

// To the solver, x + 0.0 is as unlike x as x + 1.0 is. So it is asked for the rare operand itself.
static bool replay_rare_events(wr_attempt *attempt, wr_term *violation) {
  wr_solver *solver = attempt->task->solver;
  wr_term_list events = {0};
  if (attempt->task->replay) events = wr_rare_events(solver, violation);
  for (size_t i = 0; i < WR_MIN(events.count, MOST_RARE_EVENTS); i++) {
    wr_term *condition = wr_term_and(wr_term_and(violation, events.items[i]), attempt->counts);
    wr_model model;
    if (wr_solver_ask(solver, condition, WR_ABSTRACT_NOTHING, solver->effort / 2, &model) ==
            WR_POSSIBLE &&
        replay(attempt, condition, &model))
      return true;
  }
  return false;
}

static wr_obligations distinct(wr_attempt *attempt) {
  wr_obligations open = {0};
  wr_map seen = {0};
  WR_FOREACH(each, &attempt->obligations) {
    if (!wr_term_is_zero(each->condition) &&
        !wr_map_insert(&attempt->arena, &seen, (uintptr_t)each->condition)->number++)
      WR_PUSH(&attempt->arena, &open, *each);
  }
  return open;
}

// Most differ only in the shape of their choices, and one query settles them all.
static bool are_all_plain(wr_attempt *attempt, wr_obligations open) {
  wr_solver *solver = attempt->task->solver;
  wr_term *any = wr_term_like(attempt->counts, 0);
  WR_FOREACH(each, &open) any = wr_term_or(any, each->condition);
  any = wr_term_and(any, attempt->counts);
  return open.count != 1 && !wr_guess(solver, any, NULL) &&
         wr_solver_ask(solver, any, WR_ABSTRACT_ALL_BUT_CHOICES, solver->effort / 8, NULL) ==
             WR_IMPOSSIBLE;
}

bool wr_attempt_discharge(wr_attempt *attempt, bool replays) {
  wr_obligations open = distinct(attempt);
  if (are_all_plain(attempt, open)) open.count = 0;
  size_t failures = 0;
  for (size_t i = 0; i < open.count && failures < (replays ? MOST_FAILURES : 1); i++) {
    wr_term *condition = wr_term_and(open.items[i].condition, attempt->counts);
    wr_model model;
    wr_answer answer = wr_solver_decide(attempt->task->solver, condition, &model);
    if (answer == WR_IMPOSSIBLE) continue;
    if (!failures++)
      attempt->failure = wr_arena_format(
          &attempt->arena,
          answer == WR_POSSIBLE ? "the solver could not rule out a difference in %s, but gave no "
                                  "input that shows one"
                                : "the solver ran out of effort on %s",
          open.items[i].subject);
    if (answer == WR_POSSIBLE && replays &&
        (replay(attempt, condition, &model) ||
         replay_rare_events(attempt, open.items[i].condition)))
      break;
  }
  if (attempt->execution.objection) attempt->failure = attempt->execution.objection;
  return !attempt->failure;
}
