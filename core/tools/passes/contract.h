// How one step may depart from "keeps the meaning of any valid module". A contract excuses nothing
// in any other step.
#pragma once

#include "core/base/vector.h"

typedef enum {
  WR_CLAUSE_FIXES_SPEC_CONSTANTS = 1 << 0, // Specialisation constants take their defaults.
  WR_CLAUSE_SETS_SPEC_DEFAULTS = 1 << 1,   // The argument gives them new defaults.
  WR_CLAUSE_RELAXES_FLOATS = 1 << 2,     // Any 32-bit float operation may become RelaxedPrecision.
  WR_CLAUSE_REPLACES_RESOURCES = 1 << 3, // Images and samplers merge, part or are renumbered.
  WR_CLAUSE_CHANGES_LAYOUT = 1 << 4,     // Members of buffers get other offsets.
  WR_CLAUSE_SWITCHES_SET = 1 << 5,       // The argument, FROM:TO, renames a descriptor set.
  WR_CLAUSE_SPLITS_DESCRIPTORS = 1 << 6, // The elements of an array get bindings of their own.
  WR_CLAUSE_BOUNDS_ACCESSES = 1 << 7,    // It must leave no out-of-bounds access.
  WR_CLAUSE_REPLACES_INSTRUCTIONS = 1 << 8, // Vendor or misplaced ones, by others of that meaning.
  WR_CLAUSE_CHANGES_MEMORY_MODEL = 1 << 9,  // Barriers and atomics get other scopes and semantics.
  WR_CLAUSE_SETS_RECONVERGENCE = 1 << 10,   // It adds or removes the mode.
  // It writes a new module, in any version of SPIR-V, perhaps by way of a language that has no
  // words for a single volatile access.
  WR_CLAUSE_TRANSLATES = 1 << 11,
  WR_CLAUSE_USES_OPTIONAL_FEATURES = 1 << 12, // Of Vulkan, where its input asks for them.
  WR_CLAUSE_KEEPS_INSTRUCTIONS = 1 << 13,     // It changes nothing but the numbers of ids.
  WR_CLAUSE_PADS_UNIFORMS = 1 << 14,          // It reads uniform buffers in rows of 16 bytes.
  WR_CLAUSE_HAS_DIRECT3D_LAYOUT = 1
                                  << 15, // HLSL's buffers become words, packed as Direct3D has it.
  WR_CLAUSE_ZEROES_WORKGROUP = 1 << 16,  // Each invocation starts with that, and a barrier.
} wr_clause;

// After such a step the same data lies at other bindings.
enum { WR_CLAUSE_MOVES_BINDINGS = WR_CLAUSE_SWITCHES_SET | WR_CLAUSE_SPLITS_DESCRIPTORS };
// After these, a binding may hold another descriptor than before.
enum {
  WR_CLAUSE_CHANGES_DESCRIPTORS =
      WR_CLAUSE_MOVES_BINDINGS | WR_CLAUSE_REPLACES_RESOURCES | WR_CLAUSE_TRANSLATES
};

// A zeroed contract allows nothing.
typedef struct {
  unsigned clauses;
  // The passes that the clauses come from, with their arguments. There are several only where the
  // modules between them cannot be had.
  wr_strings passes;
} wr_contract;
