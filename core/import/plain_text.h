// Looking through a user's text before it is known what it is.
#pragma once

#include "core/base/encoding.h"
#include "core/base/vector.h"

// A copy with spaces for C's comments, so that lines and columns stay.
char *wr_plain_text_without_comments(wr_arena *arena, const char *text);
// A copy of that with spaces for the preprocessor's lines too.
char *wr_plain_text_without_directives(wr_arena *arena, const char *code);
// The bracket that closes a '(' or '{', or else the end of the text.
const char *wr_plain_text_closing(const char *opening);
// What follows "#version" where code starts with that, as GLSL does; or NULL.
const char *wr_plain_text_version(const char *code);
// Whether the word stands somewhere before a '('.
bool wr_plain_text_has_function(const char *code, const char *name);
// The first place where `word` is not part of a longer identifier, in any letter case; or NULL.
// A word that ends in '*' may go on.
const char *wr_plain_text_find_word(const char *text, const char *word);
// Starts the error with the line and column of `place`.
void wr_plain_text_locate(wr_error *error, const char *text, const char *place);

static inline const char *wr_plain_text_skip_space(const char *text) {
  return text + strspn(text, " \t\n\v\f");
}
static inline bool wr_plain_text_is_word_character(char character) {
  return (character >= '0' && character <= '9') || character == '_' ||
         ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}
