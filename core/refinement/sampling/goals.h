// What a search for inputs still wants to see, and the input that has come nearest to each.
#pragma once

#include "core/refinement/sampling/trial.h"
#include "core/refinement/sampling/variation.h"

// An input that was tried, and is worth varying.
typedef struct {
  const wr_input *input;
  wr_slots slots;
  bool has_failed;
} wr_candidate;

// How near a trial came. The lesser stage is nearer, and within one the lesser amount.
typedef struct {
  enum {
    WR_STAGE_LOOSE,  // It got there, but a result was not tight.
    WR_STAGE_FAILED, // It got there, and proved nothing.
    WR_STAGE_MISSED, // The amount is a branch's distance.
    WR_STAGE_MISSED_AND_FAILED,
    WR_STAGE_ABSENT,
  } stage;
  double amount;
} wr_nearness;

typedef struct {
  // An ok needs the blocks and the targets. The ways only make a fault likelier to show. A dispute
  // is a target that differs within its bound, and wants an input on which it differs beyond it.
  enum { WR_GOAL_BLOCK, WR_GOAL_TARGET, WR_GOAL_WAY, WR_GOAL_DISPUTE } kind;
  wr_side side;
  uint32_t index;
  bool is_met;
  unsigned hits; // Of a way, the trials that took it and had tight results.
  wr_nearness nearness;
  const wr_candidate *candidate;
  unsigned attempts, fruitless; // The second counts from the last time that it came much nearer.
  wr_slots levers;              // Those that were seen to change the amount.
} wr_goal;

static inline bool wr_goal_is_needed(const wr_goal *goal) {
  return goal->kind == WR_GOAL_BLOCK ||
         (goal->kind == WR_GOAL_TARGET && (!goal->candidate || goal->nearness.amount > 1));
}

typedef struct {
  wr_arena *arena;
  const wr_evidence *evidence;
  WR_VECTOR(wr_goal *) open;
  size_t target_count, kept_size;
  bool splits_workgroups; // So only the inputs with `only_invocation` are worth varying.
} wr_goals;

wr_goals wr_goals_create(wr_arena *arena, const wr_evidence *evidence);
// Of the evidence's latest trial.
wr_nearness wr_goal_nearness(const wr_goals *goals, const wr_goal *goal, wr_trial_runs trial);
// Drops the goals that the latest trial has met, and keeps its input for those that it came nearer.
// For `pursued`, which may be NULL, it is enough to come as near.
void wr_goals_update(wr_goals *goals, const wr_variant *variant, wr_trial_runs trial,
                     const wr_goal *pursued);
