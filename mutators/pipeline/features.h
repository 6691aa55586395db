// What a module can contain. The generator switches features on, and passes ask for them.
#pragma once

#include "core/spirv/module.h"

typedef enum {
  // Types.
  WR_FEATURE_FLOATS,
  WR_FEATURE_INT8,
  WR_FEATURE_INT16,
  WR_FEATURE_INT64,
  WR_FEATURE_HALF,
  WR_FEATURE_DOUBLE,
  WR_FEATURE_VECTORS,
  WR_FEATURE_MATRICES,
  WR_FEATURE_AGGREGATES,
  WR_FEATURE_TWINS, // Two ids for one type or constant.
  // Values.
  WR_FEATURE_MIXED_SIGNS, // Operands whose signedness differs from their instruction's.
  WR_FEATURE_NULLS,
  WR_FEATURE_UNDEFINED,
  WR_FEATURE_CONSTANT_OPERANDS,
  WR_FEATURE_CHAINS,     // Related operations that feed each other, with constants on either side.
  WR_FEATURE_IDENTITIES, // Dozens of small expressions with 0, 1, -1 and the like.
  WR_FEATURE_EDGE_FLOATS,
  WR_FEATURE_PRECISE,
  WR_FEATURE_RELAXED,
  WR_FEATURE_EXTENDED,
  WR_FEATURE_NEGATIVE_REMAINDERS,
  WR_FEATURE_COMPOSITE_CHAINS,
  WR_FEATURE_SPEC_CONSTANTS,
  WR_FEATURE_REPEATS, // The same computation twice.
  WR_FEATURE_DETOURS, // Values that pass through variables, aggregates and calls.
  // Memory.
  WR_FEATURE_LOCALS,
  WR_FEATURE_PRIVATES,
  WR_FEATURE_WORKGROUP,
  WR_FEATURE_COPIES,
  WR_FEATURE_POINTER_CHAINS,
  WR_FEATURE_BUFFER_STATE,
  WR_FEATURE_ALIASING,
  WR_FEATURE_UNIFORMS,
  WR_FEATURE_SMALL_STORAGE,
  WR_FEATURE_VARIABLE_POINTERS,
  WR_FEATURE_ADDRESSES, // Physical storage buffers.
  WR_FEATURE_VOLATILE,
  WR_FEATURE_ATOMICS,
  // Control flow.
  WR_FEATURE_SELECTIONS,
  WR_FEATURE_SWITCHES,
  WR_FEATURE_LOOPS,
  WR_FEATURE_ARRAY_LOOPS,
  WR_FEATURE_ODD_LOOPS, // Shapes that front ends do not emit.
  WR_FEATURE_EXITS,
  WR_FEATURE_CALLS,
  WR_FEATURE_DEAD_CODE,
  WR_FEATURE_UNREACHABLE_BLOCKS,
  // The rest of the module.
  WR_FEATURE_UNUSED,
  WR_FEATURE_NAMES,
  WR_FEATURE_DEBUG_INFO,
  WR_FEATURE_DECORATIONS,
  WR_FEATURE_DECORATED_VALUES,
  WR_FEATURE_IMAGES,
  WR_FEATURE_DESCRIPTOR_ARRAYS,
  WR_FEATURE_SUBGROUPS,
  WR_FEATURE_INVOCATIONS, // Several, which exchange values.
  WR_FEATURE_AMD,
  WR_FEATURE_FRAGMENT,
  WR_FEATURE_VERTEX,
  WR_FEATURE_RAY_TRACING,
  WR_FEATURE_RAY_QUERIES,
  WR_FEATURE_MESH,
  WR_FEATURE_OTHER_STAGES,
  WR_FEATURE_KERNEL,
  WR_FEATURE_ENTRY_POINTS, // Two, with functions of their own.
  WR_FEATURE_OTHER_ENVIRONMENTS,
  WR_FEATURE_UNIVERSAL,       // What SPIR-V allows, and Vulkan or OpenCL does not.
  WR_FEATURE_ILLEGAL_HLSL,    // What a front end leaves to legalisation.
  WR_FEATURE_RESOURCE_COPIES, // Of that, images and buffers that are passed around as values.
  WR_FEATURE_LOOSE_ARGUMENTS, // And pointers into any memory that are passed for Function pointers.
  WR_FEATURE_SPILLS,          // Variables in the place of phis and values, as front ends have them.
  WR_FEATURE_RARE,            // Instructions, modes and decorations that few shaders have.
  WR_FEATURE_NEWER_FORMS,     // Untyped pointers and other additions of 2024.
  WR_FEATURE_COUNT
} wr_feature;

typedef __uint128_t wr_features;
#define WR_FEATURE(name) ((wr_features)1 << WR_FEATURE_##name)
#define WR_GRAPHICS_STAGES \
  (WR_FEATURE(FRAGMENT) | WR_FEATURE(VERTEX) | WR_FEATURE(RAY_TRACING) | WR_FEATURE(MESH) | \
   WR_FEATURE(OTHER_STAGES))
_Static_assert(WR_FEATURE_COUNT <= 128, "a feature is one bit of wr_features");

// Those of the features that passes need which a quick look finds in any module.
wr_features wr_features_of_module(const wr_module *module);
