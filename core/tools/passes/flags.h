// Reads spirv-opt's flags as people write them.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// Splits at white space and honours quotes. `--loop-fission 5` becomes `--loop-fission=5`, and
// `-Oconfig=FILE` the flags in that file. Whether the optimiser knows a flag is not checked.
bool wr_pass_flags_parse(wr_arena *arena, const char *text, wr_strings *flags, wr_error *error);
// Text that parses back to the flags, and that a shell reads as them too.
const char *wr_pass_flags_print(wr_arena *arena, wr_strings flags);
