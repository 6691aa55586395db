#include "mutators/spirv/generator/swarm.h"

#define F(name) WR_FEATURE(name)
#define OTHER_THAN(stage) ((WR_GRAPHICS_STAGES & ~F(stage)) | F(WORKGROUP) | F(INVOCATIONS))

// An earlier row wins over a later one that it excludes.
static const struct {
  wr_features feature;
  unsigned percent;
  wr_features needs, excludes;
} FEATURES[] = {
    {F(KERNEL), 3, 0,
     WR_GRAPHICS_STAGES | F(MATRICES) | F(PRECISE) | F(RELAXED) | F(PRIVATES) | F(ALIASING) |
         F(UNIFORMS) | F(SMALL_STORAGE) | F(VARIABLE_POINTERS) | F(IMAGES) | F(DESCRIPTOR_ARRAYS) |
         F(AMD) | F(HALF) | F(SUBGROUPS) | F(MIXED_SIGNS) | F(ILLEGAL_HLSL) | F(DEBUG_INFO) |
         F(ADDRESSES) | F(RAY_QUERIES) | F(INVOCATIONS) | F(RESOURCE_COPIES) | F(LOOSE_ARGUMENTS) |
         F(NEWER_FORMS) | F(ENTRY_POINTS) | F(DECORATED_VALUES)},
    {F(FRAGMENT), 5, F(FLOATS), OTHER_THAN(FRAGMENT)},
    {F(VERTEX), 2, F(FLOATS), OTHER_THAN(VERTEX)},
    {F(RAY_TRACING), 2, F(FLOATS), OTHER_THAN(RAY_TRACING) | F(ENTRY_POINTS)},
    {F(MESH), 1, 0, OTHER_THAN(MESH) | F(ENTRY_POINTS)},
    {F(OTHER_STAGES), 2, 0, OTHER_THAN(OTHER_STAGES)},
    // Only the first invocation runs to the end, so the rest of the code must not wait for others.
    {F(INVOCATIONS), 2, 0,
     F(ATOMICS) | F(SUBGROUPS) | F(AMD) | F(RARE) | F(SPILLS) | F(ENTRY_POINTS)},
    {F(ENTRY_POINTS), 4, F(CALLS)},
    {F(RAY_QUERIES), 1, F(FLOATS)},
    {F(ADDRESSES), 4},
    {F(UNIVERSAL), 2},
    // A copy of a buffer would have to repeat its qualifiers.
    {F(RESOURCE_COPIES), 0, F(ILLEGAL_HLSL) | F(BUFFER_STATE),
     F(VOLATILE) | F(VARIABLE_POINTERS) | F(MATRICES) | F(NEWER_FORMS)},
    {F(LOOSE_ARGUMENTS), 0, F(ILLEGAL_HLSL) | F(CALLS) | F(LOCALS) | F(AGGREGATES),
     F(NEWER_FORMS) | F(VOLATILE)},
    {F(ILLEGAL_HLSL), 0},
    {F(RARE), 10, F(FLOATS)},
    {F(NEWER_FORMS), 16},
    {F(SPILLS), 5},
    {F(DETOURS), 8},
    {F(OTHER_ENVIRONMENTS), 25},
    {F(IMAGES), 5, F(FLOATS) | F(VECTORS)},
    {F(DESCRIPTOR_ARRAYS), 3},
    {F(SUBGROUPS), 5},
    {F(AMD), 1},
    {F(MATRICES), 12, F(FLOATS) | F(VECTORS)},
    {F(HALF), 8, F(FLOATS)},
    {F(DOUBLE), 10, F(FLOATS)},
    {F(EDGE_FLOATS), 10, F(FLOATS)},
    {F(PRECISE), 10, F(FLOATS)},
    {F(RELAXED), 4, F(FLOATS)},
    {F(FLOATS), 25},
    {F(INT8), 10},
    {F(INT16), 14},
    {F(INT64), 16},
    {F(COMPOSITE_CHAINS), 20, F(VECTORS)},
    {F(VECTORS), 35},
    {F(COPIES), 10, F(AGGREGATES)},
    {F(TWINS), 18, F(AGGREGATES)},
    {F(AGGREGATES), 30},
    {F(MIXED_SIGNS), 35},
    {F(NULLS), 30},
    {F(UNDEFINED), 18},
    {F(CONSTANT_OPERANDS), 25},
    {F(CHAINS), 35},
    {F(IDENTITIES), 2},
    {F(EXTENDED), 35},
    {F(NEGATIVE_REMAINDERS), 4},
    {F(SPEC_CONSTANTS), 7},
    {F(REPEATS), 15},
    {F(LOCALS), 35},
    {F(PRIVATES), 12},
    {F(WORKGROUP), 6},
    {F(POINTER_CHAINS), 15},
    {F(ALIASING), 6, F(BUFFER_STATE)},
    {F(BUFFER_STATE), 18},
    {F(UNIFORMS), 6},
    {F(SMALL_STORAGE), 20},
    {F(VARIABLE_POINTERS), 3},
    {F(VOLATILE), 8},
    {F(ATOMICS), 6},
    {F(SELECTIONS), 40},
    {F(SWITCHES), 18},
    {F(ODD_LOOPS), 12, F(LOOPS)},
    {F(LOOPS), 20},
    {F(ARRAY_LOOPS), 4},
    {F(EXITS), 25},
    {F(CALLS), 25},
    {F(DEAD_CODE), 14},
    {F(UNREACHABLE_BLOCKS), 4, F(SELECTIONS)},
    {F(UNUSED), 12},
    {F(NAMES), 12},
    {F(DEBUG_INFO), 18},
    {F(DECORATIONS), 6},
    {F(DECORATED_VALUES), 10},
};
_Static_assert(WR_COUNT_OF(FEATURES) == WR_FEATURE_COUNT, "each feature has one row");

static wr_features excluded_by(wr_features features) {
  wr_features excluded = 0;
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    if (features & FEATURES[i].feature & ~excluded) excluded |= FEATURES[i].excludes;
  }
  return excluded;
}

wr_features wr_swarm_choose(wr_random *random, wr_features wanted, wr_features forbidden) {
  wr_features features = wanted & ~forbidden;
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    bool clashes = FEATURES[i].excludes & wanted || FEATURES[i].needs & forbidden;
    if (wr_random_percent(random, FEATURES[i].percent) && !clashes) features |= FEATURES[i].feature;
  }
  features &= ~forbidden;
  features &= ~excluded_by(features);
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    if (features & FEATURES[i].feature) features |= FEATURES[i].needs;
  }
  return features;
}

wr_features wr_swarm_theme(wr_random *random) {
  static const wr_features themes[] = {
      F(ADDRESSES) | F(CALLS),
      F(VARIABLE_POINTERS),
      F(UNIVERSAL) | F(UNUSED),
      F(UNIVERSAL),
      F(NEWER_FORMS),
      F(IMAGES) | F(RELAXED),
      F(DESCRIPTOR_ARRAYS),
      F(DEBUG_INFO),
      F(SPEC_CONSTANTS),
      F(DETOURS),
      F(SUBGROUPS) | F(LOOPS),
      F(INVOCATIONS),
      F(VOLATILE) | F(BUFFER_STATE),
      F(RARE),
  };
  return wr_random_percent(random, 35) ? WR_RANDOM_PICK(random, themes) : 0;
}
