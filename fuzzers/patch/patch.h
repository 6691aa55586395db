// A patch to SPIRV-Tools, as every process of a campaign on it works it out for itself.
#pragma once

#include <stdatomic.h>

#include "core/tools/toolchain.h"
#include "fuzzers/patch/changed_code.h"
#include "fuzzers/targets/target.h"

// In the campaign's folder: cases that the patch changes and on which sampling saw nothing wrong.
#define WR_CHANGED_CASES_FOLDER ".changed"

// One way to make cases that may reach the patch.
typedef struct {
  const wr_fuzz_target *target;
  wr_strings passes;
  bool is_named; // A changed file defines the pass, or a pass of the recipe; or adds its flag.
} wr_route;

// What the processes count together, in a mapped file.
typedef struct {
  _Atomic uint64_t reaching, differing; // Cases.
  _Atomic uint8_t marks[];              // For each line's slot, and then each route.
} wr_patch_tally;

typedef struct {
  const char *diff_path, *checkout; // The checkout has the patch in it.
  const char *folder;               // The campaign's.
  wr_toolchain toolchain;           // With the patch.
  const char *target;               // These two narrow the routes, as on the command line.
  wr_strings aimed_passes;
} wr_patch_settings;

typedef struct {
  const char *checkout;
  uint64_t hash;
  wr_diff library, tests; // The changed files under test/ are the second.
  wr_changed_code code;
  WR_VECTOR(wr_route) routes;
  wr_patch_tally *tally;
} wr_patch;

// With `starts_run`, the tally is set to zero.
wr_patch *wr_patch_open(wr_arena *arena, const wr_patch_settings *settings, bool starts_run,
                        wr_error *error);

// The text of a file in the checkout; "" if there is none.
const char *wr_patch_source(wr_arena *arena, const wr_patch *patch, const char *path);

// Whether the counters can tell of every changed file that a case has reached it.
static inline bool wr_patch_is_mapped(const wr_patch *patch) {
  return patch->code.functions.count && !patch->code.unmapped_files.count;
}

// Each is set once a valid case has reached the line, or a changed line by that route alone.
static inline _Atomic uint8_t *wr_patch_line_mark(const wr_patch *patch,
                                                  const wr_changed_line *line) {
  return &patch->tally->marks[line->slot];
}
static inline _Atomic uint8_t *wr_patch_route_mark(const wr_patch *patch, const wr_route *route) {
  return &patch->tally->marks[patch->code.slot_count + (size_t)(route - patch->routes.items)];
}
