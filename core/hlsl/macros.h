// The preprocessor's macros.
#pragma once

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/hlsl/lexer.h"

// Start with `wr_hlsl_macros macros = {.arena = arena};`.
typedef struct {
  wr_arena *arena;
  wr_map by_name;
  size_t tokens_made, depth;
} wr_hlsl_macros;

// `definition` is what follows "#define".
bool wr_hlsl_macros_define(wr_hlsl_macros *macros, wr_hlsl_tokens definition, wr_error *error);
void wr_hlsl_macros_undefine(wr_hlsl_macros *macros, const char *name);
bool wr_hlsl_macros_have(const wr_hlsl_macros *macros, const char *name);
// Appends the expansion of `input` to `output`.
bool wr_hlsl_macros_expand(wr_hlsl_macros *macros, wr_hlsl_tokens input, wr_hlsl_tokens *output,
                           wr_error *error);
