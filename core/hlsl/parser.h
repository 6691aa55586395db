// Tokens as a tree. A declaration or statement that the parser does not understand becomes an
// OPAQUE node, so the only failures are the limits below.
#pragma once

#include "core/base/error.h"
#include "core/hlsl/tree.h"

enum { WR_HLSL_SOURCE_LIMIT = 4 << 20, WR_HLSL_NESTING_LIMIT = 400 };

// As it is written: directives stay, and macros look like names and calls.
wr_hlsl_tree *wr_hlsl_parse(wr_arena *arena, wr_bytes source, wr_error *error);
wr_hlsl_tree *wr_hlsl_parse_dialect(wr_arena *arena, wr_dialect dialect, wr_bytes source,
                                    wr_error *error);
wr_hlsl_tree *wr_hlsl_parse_tokens(wr_arena *arena, wr_hlsl_tokens tokens, wr_error *error);
// NULL unless the tokens are exactly one expression.
wr_hlsl_node *wr_hlsl_parse_lone_expression(wr_arena *arena, wr_hlsl_tokens tokens);
