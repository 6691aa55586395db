// HLSL text as tokens. Any bytes are accepted, so lexing cannot fail.
#pragma once

#include "core/base/vector.h"

typedef enum {
  WR_HLSL_TOKEN_END,
  WR_HLSL_TOKEN_WORD,
  WR_HLSL_TOKEN_NUMBER,
  WR_HLSL_TOKEN_STRING,
  WR_HLSL_TOKEN_SYMBOL,    // An operator, a bracket or a stray character.
  WR_HLSL_TOKEN_DIRECTIVE, // A whole preprocessor line, from its '#'.
} wr_hlsl_token_kind;

typedef struct {
  const char *text;
  wr_hlsl_token_kind kind;
  uint32_t line;
  bool starts_line, follows_space;
  bool is_final; // A macro's name that came out of that macro, and so is never expanded.
} wr_hlsl_token;

typedef WR_VECTOR(wr_hlsl_token) wr_hlsl_tokens;

// Comments and a UTF-8 byte order mark are dropped.
wr_hlsl_tokens wr_hlsl_lex(wr_arena *arena, wr_bytes source);
// The same for part of a line, in which '#' starts no directive.
wr_hlsl_tokens wr_hlsl_lex_fragment(wr_arena *arena, const char *text);
// Whether the two would lex as something else without a space between them.
bool wr_hlsl_tokens_would_merge(const wr_hlsl_token *first, const wr_hlsl_token *second);

static inline bool wr_hlsl_token_is(const wr_hlsl_token *token, const char *text) {
  return token->text[0] == text[0] && !strcmp(token->text, text);
}
// Whether the word is one of those in a list separated by spaces.
bool wr_hlsl_word_in(const char *word, const char *list);
