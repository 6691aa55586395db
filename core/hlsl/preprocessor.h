// Macros, conditions and includes, for the evaluator.
#pragma once

#include "core/base/error.h"
#include "core/hlsl/lexer.h"

typedef struct {
  const char *name; // As the #include spells it.
  wr_bytes text;
} wr_hlsl_file;
typedef WR_VECTOR(wr_hlsl_file) wr_hlsl_files;

// Of the directives only `#pragma pack_matrix` stays. It fails on a malformed directive, a missing
// file, code that depends on a macro which compilers define differently, and a million tokens of
// expansion. `predefined` is the text of the compiler's own macros.
bool wr_hlsl_preprocess(wr_arena *arena, const char *predefined, wr_bytes source,
                        wr_hlsl_files files, wr_hlsl_tokens *tokens, wr_error *error);
