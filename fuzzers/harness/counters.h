// The 8-bit counters that an engine reads: the toolchain's edges, where it was built with
// coverage, and then features that wringer sees in what the tools did.
#pragma once

#include "core/base/arena.h"

enum { WR_FEATURE_COUNTERS = 1 << 16, WR_COUNTER_LIMIT = 1 << 22 };

// The counters that one case set, each as `index << 8 | count`.
typedef struct {
  size_t count;
  uint32_t items[1 << 18];
} wr_counter_list;

// Indices below it are edges.
size_t wr_counters_edge_count(void);
void wr_counters_set_feature(uint64_t feature);
// For a worker: ends libFuzzer's watch on memcmp and its kin, which only its own mutations use.
void wr_counters_ignore_comparisons(void);
// Moves this process's counts into the list, and leaves zeros.
void wr_counters_take(wr_counter_list *list);
// Leave only the features in the list, or only the edges.
void wr_counters_drop_edges(wr_counter_list *list);
void wr_counters_drop_features(wr_counter_list *list);
// Sets this process's counters from a list that it or a fork of it took.
void wr_counters_restore(const wr_counter_list *list);
