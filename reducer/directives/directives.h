// Takes the preprocessor's work out of HLSL, GLSL and OpenCL C, since it hides code from the other
// passes. They work on tokens, so comments go too.
#pragma once

#include "core/hlsl/lexer.h"
#include "reducer/pass.h"

// "include" for `# include "a.h"`; "" for a token that is no directive. `rest` may be NULL.
const char *wr_directive_name(wr_arena *arena, const wr_hlsl_token *token, wr_hlsl_tokens *rest);
void wr_case_set_tokens(wr_arena *arena, wr_case *source, wr_hlsl_tokens tokens);

// includes.c. Makes the case one file. False, with the case unchanged, if it is that already or
// would get too large.
bool wr_inline_includes(wr_arena *arena, wr_case *source);
// conditionals.c. The first keeps the branch that the source's own macros choose. The second tries
// the others, for the compiler and its command line define macros too.
void wr_settle_conditionals(const wr_attempt *attempt);
void wr_choose_branches(const wr_attempt *attempt);
// macros.c
void wr_expand_macros(const wr_attempt *attempt);
