// The SPIR-V assembly in a compiler's tests, which are C++ source.
#pragma once

#include "core/base/vector.h"
#include "core/tools/passes/passes.h"

typedef struct {
  const char *assembly;
  const wr_pass *pass; // The last whose class the source named before it; NULL for none.
  // From the start of its test, or the end of the test's last module, to where it is passed on.
  size_t first_line, last_line;
} wr_test_module;

typedef WR_VECTOR(wr_test_module) wr_test_modules;

// Each distinct whole module that the source passes to a function. It follows string literals,
// variables, and functions without parameters through = and +, and no other C++. A string of more
// than 256 KiB is left out, and so is all that follows the first 64 MiB of strings.
wr_test_modules wr_test_source_modules(wr_arena *arena, const char *source);

// The assembly's lines, without the types and constants that nothing uses.
wr_strings wr_test_source_used_lines(wr_arena *arena, const char *assembly);
