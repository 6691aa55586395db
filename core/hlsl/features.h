// What a program uses of the language.
#pragma once

#include "core/hlsl/checker.h"

// The names of the most unusual things in it, such as "fmod" or "matrix*": in a reduced program,
// those that the bug needs. What any shader has is left out while there is something rarer.
wr_strings wr_hlsl_telling_features(wr_arena *arena, const wr_hlsl_program *program);
// All but those that any shader has.
wr_strings wr_hlsl_notable_features(wr_arena *arena, const wr_hlsl_program *program);
