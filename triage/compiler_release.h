// Which release of a compiler is installed.
#pragma once

#include "core/tools/described/compiler.h"

// What its program, driver or library says of itself, in one line. NULL if it is missing.
const char *wr_compiler_release(wr_arena *arena, const wr_compiler *compiler);
