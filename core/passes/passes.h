// spirv-opt's passes, over all supported releases. Ask the toolchain which of them it has.
#pragma once

#include "core/base/vector.h"

// How a pass departs from "keeps the meaning of any valid module". A bit set.
typedef enum {
  WR_TERMS_NONE = 0,
  WR_TERMS_RECIPE = 1 << 0,               // Stands for a list of passes.
  WR_TERMS_SETTING = 1 << 1,              // No pass: it tunes others, wherever in the list it is.
  WR_TERMS_FIXES_SPEC_CONSTANTS = 1 << 2, // Specialisation constants take their defaults.
  WR_TERMS_SETS_SPEC_DEFAULTS = 1 << 3,   // The argument gives them new defaults.
  WR_TERMS_RELAXES_FLOATS = 1 << 4,       // Any 32-bit float operation may become RelaxedPrecision.
  WR_TERMS_REPLACES_RESOURCES = 1 << 5,   // Images and samplers merge, part or are renumbered.
  WR_TERMS_CHANGES_LAYOUT = 1 << 6,       // Members of buffers get other offsets.
  WR_TERMS_SWITCHES_SET = 1 << 7,         // The argument, FROM:TO, renames a descriptor set.
  WR_TERMS_NEEDS_REACHABLE_BLOCKS = 1 << 8,
  WR_TERMS_BOUNDS_ACCESSES = 1 << 9,        // It must leave no out-of-bounds access.
  WR_TERMS_SPLITS_DESCRIPTORS = 1 << 10,    // The elements of an array get bindings of their own.
  WR_TERMS_REPLACES_INSTRUCTIONS = 1 << 11, // Vendor or misplaced ones, by others of that meaning.
  WR_TERMS_CHANGES_MEMORY_MODEL = 1 << 12,  // Barriers and atomics get other scopes and semantics.
  WR_TERMS_RAISES_VERSION = 1 << 13,        // To SPIR-V 1.3, whatever the environment takes.
  WR_TERMS_NEEDS_SHADER = 1 << 14,        // It adds what a kernel or its environment may not have.
  WR_TERMS_NEEDS_SAMPLED_IMAGE = 1 << 15, // The argument must name images that can be sampled.
  WR_TERMS_SETS_RECONVERGENCE = 1 << 16,  // It adds the mode, whether or not the code allows it.
} wr_pass_terms;

// After such a pass the same data lies at other bindings.
enum { WR_TERMS_MOVING_BINDINGS = WR_TERMS_SWITCHES_SET | WR_TERMS_SPLITS_DESCRIPTORS };

typedef struct {
  const char *flag;
  // Sample arguments, separated by '|'. An empty one means that the flag may stand alone, as does
  // NULL.
  const char *arguments;
  unsigned terms;
  const char *class_name; // In SPIRV-Tools' source, for regression tests; NULL for no single class.
  const char *family;     // Names the code that it shares with other passes; NULL for none.
} wr_pass;

extern const wr_pass wr_passes[];
extern const size_t wr_pass_count;

// The row for a flag, which may have its argument attached; NULL when there is none.
const wr_pass *wr_pass_find(const char *flag);
// Whether it folds with the rules that other passes use too. False for NULL.
bool wr_pass_folds(const wr_pass *pass);
// Whether it splits, joins, copies or empties loops. False for NULL.
bool wr_pass_reshapes_loops(const wr_pass *pass);
// The union of the terms of all the flags.
unsigned wr_passes_terms(wr_strings flags);
// The flag without its argument.
const char *wr_pass_name(wr_arena *arena, const char *flag);
