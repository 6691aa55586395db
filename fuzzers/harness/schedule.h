// Shares one process's time among all targets, giving more to those that have lately yielded more.
#pragma once

#include "fuzzers/targets/target.h"

// A zeroed wr_schedule is ready for use.
typedef struct {
  struct {
    double recent_cost, recent_yield;
    double clock; // Cost so far, divided by the share that the target had then.
  } targets[WR_FUZZ_TARGET_LIMIT];
} wr_schedule;

// `cost` is in milliseconds, or any unit in which a run takes about 1.
void wr_schedule_record(wr_schedule *schedule, size_t target, double cost, double yield);
// `preferred`, unless it has had well over its share; then the target that is furthest behind.
size_t wr_schedule_choose(const wr_schedule *schedule, size_t preferred);
