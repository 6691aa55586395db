// What a program uses of the language.
#pragma once

#include "core/hlsl/checker.h"

// Starts the name of a mark that stands for several operations.
#define WR_HLSL_FAMILY "some-"

// Which constructs of a reduced program to name.
typedef enum {
  // A bad value needs some consumer to show, and any will do. The inner construct could not be
  // replaced by a variable of its type, so the fault is in its own translation.
  WR_HLSL_INNERMOST,
  // A wrong result may also come from an outer construct, to which the inner only gives a value.
  WR_HLSL_AT_ANY_DEPTH,
} wr_hlsl_depth;

// The most unusual constructs in it, sorted. What any shader has is left out while there is
// something rarer. An operation is followed by what is unusual in its operands, in parentheses:
// "fmod()", "sign(uint)", "sincos(effect)". A type or a statement has none: "thin-matrix".
wr_strings wr_hlsl_constructs(wr_arena *arena, const wr_hlsl_program *program, wr_hlsl_depth depth);
// The bare names of all but the constructs that any shader has.
wr_strings wr_hlsl_notable_features(wr_arena *arena, const wr_hlsl_program *program);
// Appends every construct that is not in all shaders, by its bare name and as a mark spells it.
void wr_hlsl_list_constructs(wr_arena *arena, const wr_hlsl_program *program, wr_hlsl_depth depth,
                             wr_strings *names, wr_strings *marks);
