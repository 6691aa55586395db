// The validator does not look at the operands of OpSpecConstantOp, so it passes modules that the
// specification forbids. No tool promises anything about those.
#pragma once

#include "core/spirv/module.h"

// Adds a function that holds each such operation as an ordinary instruction, for the validator to
// check. False when there is none.
bool wr_spec_operations_expose(wr_module *module);
// Whether the output has such an operation that its input does not have word for word.
bool wr_spec_operations_are_new(const wr_module *input, const wr_module *output);
