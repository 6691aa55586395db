// How reduction passes plug into the search. A pass only enumerates: it walks its subject in a
// fixed order and asks, at each place where it could cut, "this one?". The search decides which
// places to combine, drops candidates that are not smaller (order.h) or were seen before, and tests
// the rest.
//
// A pass must cope with being told yes at many places in one walk. Its candidates need not be
// valid, but each invalid one costs a test.
#pragma once

#include "core/base/map.h"
#include "core/case/case.h"
#include "core/tools/toolchain.h"

// Says yes to the places numbered from `first` up to, but without, `end`.
typedef struct {
  size_t first, end;
  size_t offered;        // How many places it has been asked about.
  const wr_map *refused; // Keys of places to pass over. May be NULL.
  uint64_t last_key;     // Of the last place taken; 0 if it had none.
} wr_chooser;

// A key that stays the same while other places are cut lets the search remember that this one
// failed, which saves tests. 0 is no key.
static inline bool wr_chooser_take_keyed(wr_chooser *chooser, uint64_t key) {
  if (key && chooser->refused && wr_map_find(chooser->refused, key)) return false;
  size_t place = chooser->offered++;
  if (place < chooser->first || place >= chooser->end) return false;
  chooser->last_key = key;
  return true;
}

static inline bool wr_chooser_take(wr_chooser *chooser) {
  return wr_chooser_take_keyed(chooser, 0);
}

// The search comes to a tier only when the passes of all earlier ones have nothing left to cut.
typedef enum {
  WR_TIER_COARSE, // Whole functions, statements and loops.
  WR_TIER_FINE,   // Expressions, operands, parameters and members.
  WR_TIER_POLISH, // What pays little: simpler types, constants and names, single tokens.
  WR_TIER_INPUT,  // The data that the shader runs on.
  WR_TIER_FINAL,  // Runs once at the end and takes at most one candidate, which may be no smaller.
} wr_tier;

typedef struct {
  const char *name;
  wr_tier tier;
  bool one_at_a_time; // Its places are alternatives, so taking several at once makes no sense.
} wr_reduction_pass;

// One run of a pass.
typedef struct {
  wr_arena *arena;
  // A shallow copy of the best case. Set its fields, but never write through their pointers.
  wr_case *candidate;
  wr_chooser *chooser;
  const wr_verdict *verdict;     // Of the best case; NULL when a command is the test.
  const wr_toolchain *toolchain; // Its calls cannot end this process.
  uint32_t target_function;
  bool must_stay_valid; // A SPIR-V candidate that the validator rejects will not count.
} wr_attempt;

// The passes for one kind of subject. A new family is a row in families.c.
typedef struct {
  bool (*applies)(const wr_case *test_case);
  // The family's passes in the order in which to try them; NULL after the last.
  const wr_reduction_pass *(*pass)(size_t index);
  // Typically: parse the shader, run the pass with attempt->chooser, and print the result into
  // attempt->candidate. It does nothing to a shader that it cannot parse.
  void (*run)(const wr_attempt *attempt, size_t index);
} wr_pass_family;
