// LLVM writes every zero as OpConstantNull, also where it selects a struct's first member. Today's
// validator takes that and older ones do not, so a verdict would depend on the linked release.
#pragma once

#include "core/base/vector.h"

// The same module, with an OpConstant for each null that is an index of an access chain.
wr_words wr_spell_out_null_indices(wr_arena *arena, wr_words words);
