#include "core/refinement/sampling/goals.h"

#include <math.h>

static void add_goal(wr_goals *goals, wr_goal goal) {
  goal.nearness.stage = WR_STAGE_ABSENT;
  WR_PUSH(goals->arena, &goals->open, wr_arena_copy(goals->arena, &goal, sizeof goal));
}

wr_goals wr_goals_create(wr_arena *arena, const wr_evidence *evidence) {
  wr_goals goals = {arena, evidence};
  const wr_runner *runners[] = {evidence->pair.before, evidence->pair.after};
  goals.splits_workgroups =
      runners[0]->is_traced && runners[1]->is_traced &&
      wr_program_interface(runners[0]->program)->has_independent_invocations &&
      wr_program_interface(runners[1]->program)->has_independent_invocations;
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    const wr_interface *interface = evidence->coverage.interfaces[side];
    for (uint32_t i = 0; interface && i < interface->block_count; i++)
      add_goal(&goals, (wr_goal){WR_GOAL_BLOCK, side, i});
    for (uint32_t i = 0; interface && i < interface->way_count; i++)
      add_goal(&goals, (wr_goal){WR_GOAL_WAY, side, i});
  }
  return goals;
}

static double loosest_of(const wr_coverage *coverage, uint64_t bits) {
  double sum = 0;
  WR_FOREACH(target, &coverage->targets) {
    if (bits & wr_target_bit(coverage, target) && target->latest_trial == coverage->trials)
      sum += log2(fmax(target->latest_looseness, 1));
  }
  return sum;
}

// A run that reaches more blocks before it fails is nearer to one that does not.
static double failure_amount(const wr_run *run) {
  double progress = 0;
  for (size_t i = 0; i < run->block_count; i++) progress += run->reached[i];
  return run->status == WR_RUN_STEP_LIMIT ? 2 : 1 / (1 + progress);
}

static wr_nearness dispute_nearness(const wr_coverage *coverage, const wr_goal *goal,
                                    wr_trial_runs trial) {
  const wr_target *target = &coverage->targets.items[goal->index];
  const wr_run *before = trial.runs[WR_BEFORE], *after = trial.runs[WR_AFTER];
  if (!after || after->status != WR_RUN_OK || target->latest_trial != coverage->trials ||
      isinf(target->latest_slack))
    return (wr_nearness){WR_STAGE_ABSENT};
  bool can_prove = !before->followed_uncertain && !after->followed_uncertain;
  return (wr_nearness){can_prove ? WR_STAGE_LOOSE : WR_STAGE_FAILED, target->latest_slack};
}

wr_nearness wr_goal_nearness(const wr_goals *goals, const wr_goal *goal, wr_trial_runs trial) {
  const wr_coverage *coverage = &goals->evidence->coverage;
  const wr_run *run = trial.runs[goal->side];
  wr_nearness absent = {WR_STAGE_ABSENT};
  if (goal->kind == WR_GOAL_TARGET) {
    const wr_target *target = &coverage->targets.items[goal->index];
    bool has_result = trial.was_compared && target->latest_trial == coverage->trials;
    return has_result ? (wr_nearness){WR_STAGE_LOOSE, target->latest_looseness} : absent;
  }
  if (goal->kind == WR_GOAL_DISPUTE) return dispute_nearness(coverage, goal, trial);
  bool is_block = goal->kind == WR_GOAL_BLOCK;
  if (!run || !run->distances || goal->index >= (is_block ? run->block_count : run->way_count))
    return absent;
  double distance = (is_block ? run->distances : run->way_distances)[goal->index];
  if (isinf(distance)) return absent;
  if (distance > 0)
    return (wr_nearness){trial.was_compared ? WR_STAGE_MISSED : WR_STAGE_MISSED_AND_FAILED,
                         distance};
  if (!trial.was_compared) return (wr_nearness){WR_STAGE_FAILED, failure_amount(run)};
  return (wr_nearness){
      WR_STAGE_LOOSE,
      loosest_of(coverage,
                 is_block ? coverage->blocks[goal->side][goal->index].loose_targets : UINT64_MAX)};
}

// On any one input, what a decision changes may be lost in the rest of the shader.
enum { HITS_FOR_A_WAY = 12 };

static bool is_met(const wr_coverage *coverage, wr_goal *goal, wr_nearness nearness) {
  switch (goal->kind) {
  case WR_GOAL_BLOCK: return wr_block_is_settled(&coverage->blocks[goal->side][goal->index]);
  case WR_GOAL_TARGET: return coverage->targets.items[goal->index].looseness < 1;
  case WR_GOAL_DISPUTE: return false;
  default:
    goal->hits += nearness.stage == WR_STAGE_LOOSE && nearness.amount == 0;
    return goal->hits >= HITS_FOR_A_WAY;
  }
}

static const wr_candidate *keep(wr_goals *goals, const wr_variant *variant, wr_trial_runs trial) {
  const wr_evidence *evidence = goals->evidence;
  const wr_run *run = trial.runs[evidence->pair.before->is_traced ? WR_BEFORE : WR_AFTER];
  WR_SCOPED_ARENA(scratch);
  wr_slots slots = wr_slots_of(&scratch, wr_program_interface(evidence->pair.before->program),
                               variant->input, run);
  wr_candidate candidate = {wr_variant_keep(goals->arena, variant, &goals->kept_size),
                            .has_failed = !trial.was_compared};
  WR_APPEND(goals->arena, &candidate.slots, slots.items, slots.count);
  goals->kept_size += slots.count * sizeof(wr_slot);
  return wr_arena_copy(goals->arena, &candidate, sizeof candidate);
}

void wr_goals_update(wr_goals *goals, const wr_variant *variant, wr_trial_runs trial,
                     const wr_goal *pursued) {
  const wr_coverage *coverage = &goals->evidence->coverage;
  for (; goals->target_count < coverage->targets.count; goals->target_count++) {
    add_goal(goals, (wr_goal){WR_GOAL_TARGET, .index = (uint32_t)goals->target_count});
    add_goal(goals, (wr_goal){WR_GOAL_DISPUTE, .index = (uint32_t)goals->target_count});
  }
  const wr_candidate *candidate = NULL;
  size_t open = 0;
  WR_FOREACH(each, &goals->open) {
    wr_goal *goal = *each;
    wr_nearness now = wr_goal_nearness(goals, goal, trial), best = goal->nearness;
    goal->is_met = is_met(coverage, goal, now);
    if (goal->is_met) continue;
    goals->open.items[open++] = goal;
    if (goals->splits_workgroups && !variant->input->only_invocation) continue;
    bool is_as_near = now.stage == best.stage && now.amount == best.amount;
    if (now.stage == WR_STAGE_ABSENT || now.stage > best.stage ||
        (now.stage == best.stage && now.amount > best.amount) || (is_as_near && goal != pursued))
      continue;
    if (now.stage < best.stage || now.amount < 0.75 * best.amount) goal->fruitless = 0;
    if (!candidate) candidate = keep(goals, variant, trial);
    goal->nearness = now;
    goal->candidate = candidate;
  }
  goals->open.count = open;
}
