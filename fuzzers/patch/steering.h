// Makes cases for a patch. It learns which routes lead to each changed function, and mutates the
// cases that came closest: those in its rarest blocks, and those whose output the patch changes.
#pragma once

#include "core/base/random.h"
#include "fuzzers/harness/counters.h"
#include "fuzzers/patch/patch.h"
#include "mutators/settings.h"

typedef struct wr_steering wr_steering;

// What came of one case.
typedef struct {
  const wr_case *test_case;
  const wr_counter_list *counters;
  bool is_own;    // It is the last that wr_steering_make made; otherwise it is a seed.
  bool differs;   // The optimiser does something else with it than without the patch.
  uint64_t kind;  // Of that difference.
  bool may_breed; // It was judged, and is valid and shows no bug.
  unsigned cost;  // In ordinary runs.
} wr_experience;

wr_steering *wr_steering_create(wr_arena *arena, const wr_patch *patch);
wr_case *wr_steering_make(wr_arena *arena, wr_steering *steering, wr_random *random,
                          const wr_mutation_settings *settings);
// Whether the case would be kept or would mark a line, so that it must first be judged.
bool wr_steering_wants(const wr_steering *steering, const wr_experience *experience);
// Only counts the time that a case has taken, for one that may be invalid.
void wr_steering_charge(wr_steering *steering, const wr_experience *experience);
// For any other. It also fills in the patch's tally.
void wr_steering_learn(wr_steering *steering, const wr_experience *given);
