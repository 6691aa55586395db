// The further runs of a trial in which atomics contend.
#include "core/refinement/sampling/trial_state.h"

bool wr_input_trial_try_many_orders(wr_input_trial *state) {
  if (!wr_input_trial_original(state)->has_contended || state->has_tried_many_orders) return true;
  state->has_tried_many_orders = true;
  wr_run_options options = state->evidence->options;
  options.tries_many_orders = true;
  const wr_run *run = state->made.runs[WR_BEFORE] =
      wr_pair_run_original(state->arena, &state->evidence->pair, state->input, options);
  state->made.work += WR_MANY_ORDERS_STEPS;
  if (run->status != WR_RUN_OK) wr_input_trial_doubt_run(state, WR_BEFORE);
  return run->status == WR_RUN_OK;
}

static void judge_difference_in_one_order(wr_input_trial *state, const wr_run *after) {
  WR_SCOPED_ARENA(scratch);
  wr_evidence *evidence = state->evidence;
  if (!wr_input_trial_try_many_orders(state)) return;
  wr_run_comparison comparison =
      wr_input_trial_compare(&scratch, state, wr_input_trial_original(state), after);
  if (comparison.difference && wr_input_trial_can_prove(state)) {
    wr_witness *witness = comparison.difference;
    witness->actual =
        wr_arena_format(&scratch, "%s in one order of the invocations", witness->actual);
    wr_input_trial_report_difference(state, after, comparison);
    return;
  }
  evidence->differs_in_one_order |= wr_input_trial_is_certain(state);
  evidence->disputes += !wr_input_trial_is_certain(state);
  wr_input_trial_doubt(state, WR_DOUBT(UNCERTAIN),
                       "the results differ in one order of the invocations");
}

bool wr_input_trial_agrees_in_each_order(wr_input_trial *state, wr_run_comparison *whole) {
  const wr_pair *pair = &state->evidence->pair;
  if (!pair->before->is_traced || !pair->after->is_traced ||
      wr_input_trial_original(state) == state->made.runs[WR_AFTER] ||
      !(wr_input_trial_original(state)->varies_by_order ||
        state->made.runs[WR_AFTER]->varies_by_order))
    return true;
  for (uint32_t order = 1; order <= WR_ORDER_COUNT; order++) {
    WR_SCOPED_ARENA(scratch);
    wr_run_options options = {state->options.step_limit, .only_order = order,
                              .follow_uncertain = state->options.follow_uncertain};
    const wr_run *before = wr_pair_run_original(&scratch, pair, state->input, options);
    const wr_run *after = wr_pair_run_output(&scratch, pair, state->output_input, options);
    state->made.work += before->steps + after->steps;
    if (before->status != WR_RUN_OK || after->status != WR_RUN_OK) continue;
    wr_run_comparison comparison = wr_input_trial_compare(&scratch, state, before, after);
    whole->orders_less |= comparison.orders_less;
    if (!comparison.difference) continue;
    judge_difference_in_one_order(state, after);
    return false;
  }
  return true;
}
