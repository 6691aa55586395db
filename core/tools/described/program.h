// Finds the programs that descriptions name.
#pragma once

#include "core/base/vector.h"

// The absolute path, or NULL. It looks on PATH, among the linked toolchain's programs and those
// that scripts/install-compiler has put in the cache, and last for Debian's NAME-15 and the like.
const char *wr_compiler_program(wr_arena *arena, const char *name, bool prefers_linked);
