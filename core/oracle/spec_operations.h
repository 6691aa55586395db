// The validator does not look at the operands of OpSpecConstantOp, so it passes modules that the
// specification forbids. No tool promises anything about those.
#pragma once

#include "core/base/vector.h"

// The module with one more function, which holds each such operation as an ordinary instruction for
// the validator to check. Empty when there is none.
wr_words wr_spec_operations_expose(wr_arena *arena, wr_words words);
