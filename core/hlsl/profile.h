// The part of HLSL that a compiler takes: a language version, and named features. A compiler's
// description states it in words, as in "2021 waves no-matrices no-frexp".
#pragma once

#include "core/base/error.h"
#include "core/case/case.h"

// The option by which a case states its language version. Without it, whatever the version decides
// is undefined.
#define WR_HLSL_VERSION_OPTION "--hlsl-version="
#define WR_HLSL_16_BIT_OPTION "--hlsl-enable-16bit-types"

// clang-format off
// X(NAME, the percentage of generated programs that have it). In words, MATRIX_CASTS is
// "matrix-casts". A profile has these unless it says "no-". Those at 100 are forms that some
// compiler refuses: `v++` on a vector, `-m` on a matrix, `min(x, 2)` and the like.
#define WR_HLSL_CLASSIC_FEATURES(X) \
  X(FLOATS, 65) X(BOOLS, 50) X(DOUBLES, 8) X(SMALL_TYPES, 2) X(VECTORS, 60) X(MATRICES, 30) \
  X(OTHER_MATRICES, 5) X(THIN_SHAPES, 2) X(MATRIX_OPERATORS, 30) X(MATRIX_SWIZZLES, 12) \
  X(MATRIX_CASTS, 25) X(MATRIX_INTRINSICS, 15) X(IMPLICIT_SCALARS, 35) X(IMPLICIT_SHAPES, 14) \
  X(SHAPE_CASTS, 30) X(SCALAR_SWIZZLES, 8) X(DYNAMIC_INDICES, 30) X(CONDITIONALS, 35) \
  X(VECTOR_LOGIC, 20) X(SIDE_EFFECTS, 35) X(STRUCTS, 30) X(STRUCT_CASTS, 15) X(ARRAYS, 30) \
  X(TYPEDEFS, 10) X(MACROS, 10) X(FUNCTIONS, 45) X(OVERLOADS, 25) X(DEFAULT_ARGUMENTS, 15) \
  X(OUT_PARAMETERS, 50) X(CONVERTED_RESULTS, 30) X(STATICS, 30) X(STATIC_LOCALS, 20) \
  X(ZEROED_STATICS, 3) X(BRANCHES, 45) X(LOOPS, 35) X(SWITCHES, 20) X(JUMPS, 50) \
  X(ATTRIBUTES, 40) X(CONSTANT_BUFFERS, 25) X(RESOURCES_IN_BLOCKS, 8) X(MATRIX_ORDERS, 40) \
  X(RECORD_BUFFERS, 20) X(BYTE_BUFFERS, 15) X(TEXTURES, 20) X(GROUPSHARED, 20) X(ATOMICS, 12) \
  X(INVOCATIONS, 12) X(IDIOMS, 25) X(VECTOR_STEPS, 100) X(LOOSE_UNIFORMS, 8) \
  X(NESTED_BRACES, 98) X(PLAIN_NUMBERS, 100) X(OUTPUT_PARAMETERS, 100) X(BYTE_ATOMICS, 100) \
  X(MATRIX_SIGNS, 100) X(BOOL_SUMS, 100) X(STATIC_FUNCTIONS, 70) X(MATRICES_AS_SCALARS, 100) \
  X(CONVERTED_ATOMICS, 100) X(METHODS, 50) X(WIDE_VARIABLES, 50)
// It has these only where it names them. Those of the second line need HLSL 2021.
#define WR_HLSL_MODERN_FEATURES(X) \
  X(16_BIT_TYPES, 12) X(64_BIT_TYPES, 15) X(WAVES, 15) X(TYPED_LOADS, 50) X(PACKED_DOTS, 100) \
  X(TEMPLATES, 25) X(OPERATOR_OVERLOADS, 40) X(BIT_FIELDS, 100)
// clang-format on

typedef enum {
#define WR_HLSL_FEATURE_ENUMERATOR(name, percent) WR_HLSL_HAS_##name,
  WR_HLSL_CLASSIC_FEATURES(WR_HLSL_FEATURE_ENUMERATOR)
      WR_HLSL_MODERN_FEATURES(WR_HLSL_FEATURE_ENUMERATOR) WR_HLSL_FEATURE_COUNT
#undef WR_HLSL_FEATURE_ENUMERATOR
} wr_hlsl_feature;

typedef struct {
  unsigned version;                        // A year; 0 for a compiler that follows none.
  uint8_t percents[WR_HLSL_FEATURE_COUNT]; // 0 for a feature that it lacks.
  wr_strings lacks; // Stages, intrinsics, methods, resource types, semantics and keywords.
} wr_hlsl_profile;

// `words` may be NULL, which gives what glslang takes. An error names the word.
bool wr_hlsl_profile_parse(wr_arena *arena, const char *words, wr_hlsl_profile *profile,
                           wr_error *error);

// The year in a profile's words. One that names none takes HLSL 2018.
unsigned wr_hlsl_version_of(const char *words);
// The year that the options state, or 0.
unsigned wr_hlsl_stated_version(wr_strings options);
// Gives HLSL source the options that the profile implies: its version, unless the case has one, and
// 16-bit types.
void wr_hlsl_state_profile(wr_arena *arena, wr_case *source, const char *words);
