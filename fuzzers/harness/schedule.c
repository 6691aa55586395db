#include "fuzzers/harness/schedule.h"

#include <math.h>

static const double MEMORY = 5000;    // How much of a target's cost counts as recent.
static const double WIDEST_SWING = 2; // The factor by which yield may raise or lower a share.
static const double LEAD_ALLOWED = 2; // On a target's clock.

static double share_of(const wr_schedule *schedule, size_t target) {
  double cost = 1, yield = 1;
  for (size_t i = 0; i < wr_fuzz_target_count; i++) {
    cost += schedule->targets[i].recent_cost;
    yield += schedule->targets[i].recent_yield;
  }
  double own_rate =
      (schedule->targets[target].recent_yield + 1) / (schedule->targets[target].recent_cost + 1);
  return wr_fuzz_targets[target]->share *
         fmin(fmax(own_rate * cost / yield, 1 / WIDEST_SWING), WIDEST_SWING);
}

void wr_schedule_record(wr_schedule *schedule, size_t target, double cost, double yield) {
  double kept = exp(-cost / MEMORY);
  schedule->targets[target].recent_cost = schedule->targets[target].recent_cost * kept + cost;
  schedule->targets[target].recent_yield = schedule->targets[target].recent_yield * kept + yield;
  schedule->targets[target].clock += cost / share_of(schedule, target);
}

size_t wr_schedule_choose(const wr_schedule *schedule, size_t preferred) {
  size_t furthest_behind = 0;
  for (size_t i = 1; i < wr_fuzz_target_count; i++) {
    if (schedule->targets[i].clock < schedule->targets[furthest_behind].clock) furthest_behind = i;
  }
  double lead = schedule->targets[preferred].clock - schedule->targets[furthest_behind].clock;
  return lead <= LEAD_ALLOWED ? preferred : furthest_behind;
}
