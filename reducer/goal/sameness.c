#include "reducer/goal/sameness.h"

void wr_goal_move_to(wr_goal *goal, const wr_case *test_case, const wr_verdict *verdict) {
  wr_arena_release(&goal->arena);
  *goal = (wr_goal){goal->settings, goal->hold, test_case, verdict};
}

// A wrong word in a buffer is what a device can confirm, best of all one that owes nothing to an
// undefined value. A reduction must not trade that for an endless run.
static int strength_of(const wr_witness *witness) {
  if (!witness || !witness->in_buffer) return 0;
  // On a device, undefined values are mostly zero, which hides the bug if zero is right.
  return !witness->needs_undefined_value ? 3 : witness->expected_bits ? 2 : 1;
}

bool wr_goal_has_symptom(const wr_goal *goal, const wr_verdict *verdict) {
  return wr_verdict_is_finding(verdict) &&
         wr_symptom_equal(verdict->symptom, goal->verdict->symptom) &&
         strength_of(verdict->witness) >= strength_of(goal->verdict->witness);
}

static bool has_same_values(const wr_witness *found, const wr_witness *goal) {
  return found && goal && !strcmp(found->expected, goal->expected) &&
         !strcmp(found->actual, goal->actual);
}

static const wr_suspects *suspects_of(wr_goal *goal) {
  if (!goal->suspects) {
    wr_suspects suspects = wr_suspects_of(&goal->arena, goal->test_case, goal->verdict);
    goal->suspects = wr_arena_copy(&goal->arena, &suspects, sizeof suspects);
  }
  return goal->suspects;
}

// NULL if it is the goal's.
static const char *other_cause(wr_arena *arena, wr_goal *goal, const wr_case *candidate,
                               const wr_verdict *verdict) {
  const wr_reduce_settings *settings = goal->settings;
  if (!goal->cause)
    goal->cause =
        settings->cause_of(&goal->arena, settings->context, goal->test_case, goal->verdict);
  const char *cause = settings->cause_of(arena, settings->context, candidate, verdict);
  return strcmp(cause, goal->cause) ? cause : NULL;
}

// A new construct that leaves the values alone may still be wrong, and take over after a later cut.
// But a folder meets new operations whenever a cut makes a constant, and mostly gets them right.
static bool adds_suspect(wr_goal *goal, const wr_suspects *suspects, bool keeps_values) {
  if (keeps_values && !suspects->are_of_source) return false;
  return wr_suspects_grew(suspects_of(goal), suspects,
                          !keeps_values && goal->hold != WR_HOLD_CAUSE);
}

static bool has_same_cause(wr_arena *arena, wr_goal *goal, const wr_case *candidate,
                           const wr_verdict *verdict, const char **other) {
  bool keeps_values = has_same_values(verdict->witness, goal->verdict->witness);
  if (goal->hold == WR_HOLD_VALUES && !keeps_values) return false;
  // The move to another stage wraps the code in constructs of its own, and changes none of it.
  if (strcmp(candidate->stage, goal->test_case->stage)) return true;
  wr_suspects suspects = wr_suspects_of(arena, candidate, verdict);
  bool is_suspect = adds_suspect(goal, &suspects, keeps_values);
  if (goal->hold != WR_HOLD_CAUSE || !goal->settings->cause_of) return !is_suspect;
  // What is told of a cause changes too when a cut removes code that had no part in it.
  if ((keeps_values || !verdict->witness) && !wr_suspects_grew(suspects_of(goal), &suspects, true))
    return !is_suspect;
  const char *cause = other_cause(arena, goal, candidate, verdict);
  if (!keeps_values) *other = cause;
  return !cause && !is_suspect;
}

wr_likeness wr_goal_compare(wr_arena *arena, wr_goal *goal, const wr_case *candidate,
                            const wr_verdict *verdict, const char **other) {
  if (wr_goal_has_symptom(goal, verdict))
    return has_same_cause(arena, goal, candidate, verdict, other) ? WR_BUG_KEPT : WR_BUG_IN_DOUBT;
  if (wr_verdict_is_finding(verdict) && !wr_symptom_equal(verdict->symptom, goal->verdict->symptom))
    *other = wr_verdict_key(arena, verdict);
  return WR_BUG_LOST;
}
