// Which blocks and results of a pair of programs have been compared well enough to notice a fault.
#pragma once

#include "core/refinement/runner.h"

// Rounding may tip one result in so many over an edge.
enum { WR_RESULTS_FOR_A_DISPUTE = 1024 };

typedef enum { WR_BEFORE, WR_AFTER, WR_SIDE_COUNT } wr_side;

// The results that one instruction leaves in one component of a buffer, image, output or effect.
typedef struct {
  wr_side side;
  uint32_t site; // As in wr_writer. Where that is 0, `opcode` is the effect's, if it is one.
  uint32_t opcode, component;
  // The least so far and in the latest trial that had such a result. At most 1 is tight enough, and
  // just 1 is a result that the original never initialised.
  double looseness, latest_looseness;
  size_t latest_trial;
  wr_doubt doubt; // Why the tightest was not tight enough.
  // How many there were, and on how many of them the programs differ when each is evaluated as it
  // is written, although rounding may explain it.
  size_t results, disputed;
  // Of the latest trial's disputed results, the least ratio of bound to difference. Infinite if it
  // had none.
  double latest_slack;
} wr_target;

typedef struct {
  bool is_dead, was_reached; // By a trial that was compared.
  // A bit for each target, modulo 64, that was loose in every such trial.
  uint64_t loose_targets;
  const wr_verdict *failure; // Why the first trial that reached it proved nothing.
} wr_block_state;

typedef struct {
  wr_arena *arena;
  const wr_interface *interfaces[WR_SIDE_COUNT]; // NULL for a side that has no blocks of its own.
  wr_block_state *blocks[WR_SIDE_COUNT];
  WR_VECTOR(wr_target) targets;
  wr_map target_numbers;
  size_t trials;
  bool has_halves; // So a few roundings may change a result by a hundredth.
} wr_coverage;

wr_coverage wr_coverage_create(wr_arena *arena, const wr_runner *const runners[WR_SIDE_COUNT]);
// Takes two runs that are ok. Unless they `agree`, they check no block. `filled` is NULL, or an ok
// run of the original with `fill_variables`: a result that only it defines may rightly be anything.
void wr_coverage_add(wr_coverage *coverage, const wr_run *const runs[WR_SIDE_COUNT],
                     const wr_run *filled, bool agree);
// Whether an instruction has left a result that is wholly undefined.
bool wr_run_writes_undefined(const wr_run *run);
// For a trial that proved nothing. Either run may be NULL.
void wr_coverage_add_failure(wr_coverage *coverage, const wr_run *const runs[WR_SIDE_COUNT],
                             wr_doubt doubt, const char *reason);

static inline size_t wr_coverage_block_count(const wr_coverage *coverage, wr_side side) {
  return coverage->interfaces[side] ? coverage->interfaces[side]->block_count : 0;
}
static inline bool wr_block_is_settled(const wr_block_state *block) {
  return block->is_dead || (block->was_reached && !block->loose_targets);
}
static inline bool wr_target_is_disputed(const wr_target *target) {
  return WR_RESULTS_FOR_A_DISPUTE * target->disputed > target->results;
}
static inline bool wr_target_is_settled(const wr_target *target) {
  return target->looseness <= 1 && !wr_target_is_disputed(target);
}
static inline uint64_t wr_target_bit(const wr_coverage *coverage, const wr_target *target) {
  return UINT64_C(1) << (target - coverage->targets.items) % 64;
}
