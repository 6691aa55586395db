#include "core/hlsl/lexer.h"

#include <ctype.h>

#include "core/base/text.h"

typedef struct {
  wr_arena *arena;
  const char *next;
  uint32_t line;
  bool at_line_start, after_space;
} lexer;

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || (unsigned char)character >= 0x80;
}

// Joins continued lines and unifies line ends. The breaks that it takes out come back after the
// joined line, so that later lines keep their numbers.
static const char *join_lines(wr_arena *arena, wr_bytes source) {
  char *joined = WR_NEW_ARRAY(arena, char, source.size + 1), *out = joined;
  size_t owed = 0;
  bool has_mark = source.size >= 3 && !memcmp(source.data, "\xef\xbb\xbf", 3);
  for (size_t i = has_mark ? 3 : 0; i < source.size; i++) {
    char character = (char)source.data[i];
    if (character == '\r' && i + 1 < source.size && source.data[i + 1] == '\n') continue;
    if (character != '\n' && character != '\r') {
      *out++ = (char)(character ? character : ' ');
    } else if (out > joined && out[-1] == '\\') {
      out--;
      owed++;
    } else {
      memset(out, '\n', owed + 1);
      out += owed + 1;
      owed = 0;
    }
  }
  *out = '\0';
  return joined;
}

static bool skip_comment(lexer *state) {
  const char *start = state->next;
  if (start[0] != '/' || (start[1] != '/' && start[1] != '*')) return false;
  if (start[1] == '/') {
    state->next += strcspn(start, "\n");
    return true;
  }
  for (state->next += 2; *state->next && strncmp(state->next, "*/", 2); state->next++)
    state->line += *state->next == '\n';
  if (*state->next) state->next += 2;
  return true;
}

static void skip_space(lexer *state) {
  for (;; state->after_space = true) {
    if (skip_comment(state)) continue;
    if (!isspace((unsigned char)*state->next)) return;
    if (*state->next++ != '\n') continue;
    state->line++;
    state->at_line_start = true;
  }
}

static size_t number_length(const char *start) {
  bool is_hexadecimal = start[0] == '0' && tolower((unsigned char)start[1]) == 'x';
  size_t length = 1;
  for (;; length++) {
    char character = start[length];
    bool is_exponent_sign = (character == '+' || character == '-') && !is_hexadecimal &&
                            tolower((unsigned char)start[length - 1]) == 'e';
    // In 1.xxx the dot starts a swizzle.
    if (character == '.' && start[length + 1] && strchr("xr", start[length + 1])) return length;
    if (!is_word_character(character) && character != '.' && !is_exponent_sign &&
        strncmp(start + length, "#INF", 4))
      return length;
  }
}

static size_t string_length(const char *start) {
  size_t length = 1;
  while (start[length] && start[length] != '\n' && start[length] != start[0])
    length += start[length] == '\\' && start[length + 1] && start[length + 1] != '\n' ? 2 : 1;
  return start[length] == start[0] ? length + 1 : 1;
}

static size_t symbol_length(const char *start) {
  static const char symbols[][4] = {
      "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
      "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "::", "##", "->", "^^"};
  for (size_t i = 0; i < WR_COUNT_OF(symbols); i++)
    if (symbols[i][0] == start[0] && wr_string_starts_with(start, symbols[i]))
      return strlen(symbols[i]);
  return 1;
}

static size_t token_length(const char *start, wr_hlsl_token_kind *kind) {
  size_t length = 0;
  if (isdigit((unsigned char)start[start[0] == '.'])) {
    *kind = WR_HLSL_TOKEN_NUMBER;
    return number_length(start);
  }
  while (is_word_character(start[length])) length++;
  *kind = WR_HLSL_TOKEN_WORD;
  if (length) return length;
  length = *start == '"' || *start == '\'' ? string_length(start) : 1;
  *kind = length > 1 ? WR_HLSL_TOKEN_STRING : WR_HLSL_TOKEN_SYMBOL;
  return length > 1 ? length : symbol_length(start);
}

static const char *take_directive(lexer *state) {
  wr_text text = {.arena = state->arena};
  while (*state->next && *state->next != '\n') {
    if (skip_comment(state)) {
      wr_text_append(&text, " ");
      continue;
    }
    size_t length = *state->next == '"' ? string_length(state->next) : 1;
    wr_text_append_span(&text, state->next, length);
    state->next += length;
  }
  while (isspace((unsigned char)text.items[text.count - 1])) text.count--;
  return wr_arena_substring(state->arena, text.items, text.count);
}

static wr_hlsl_tokens lex_all(lexer *state) {
  wr_hlsl_tokens tokens = {0};
  for (skip_space(state); *state->next; skip_space(state)) {
    wr_hlsl_token token = {.kind = WR_HLSL_TOKEN_DIRECTIVE,
                           .line = state->line,
                           .starts_line = state->at_line_start,
                           .follows_space = state->after_space};
    if (*state->next == '#' && state->at_line_start) {
      token.text = take_directive(state);
    } else {
      size_t length = token_length(state->next, &token.kind);
      token.text = wr_arena_substring(state->arena, state->next, length);
      state->next += length;
    }
    state->at_line_start = state->after_space = false;
    WR_PUSH(state->arena, &tokens, token);
  }
  return tokens;
}

wr_hlsl_tokens wr_hlsl_lex(wr_arena *arena, wr_bytes source) {
  lexer state = {arena, join_lines(arena, source), .line = 1, .at_line_start = true};
  return lex_all(&state);
}

wr_hlsl_tokens wr_hlsl_lex_fragment(wr_arena *arena, const char *text) {
  lexer state = {arena, text, .line = 1};
  return lex_all(&state);
}

bool wr_hlsl_tokens_would_merge(const wr_hlsl_token *first, const wr_hlsl_token *second) {
  char both[96] = {0};
  size_t length = strlen(first->text);
  if (length + 5 > sizeof both) return true;
  memcpy(both, first->text, length + 1);
  memcpy(both + length, second->text, strnlen(second->text, 4));
  if (wr_string_starts_with(both, "//") || wr_string_starts_with(both, "/*")) return true;
  wr_hlsl_token_kind kind;
  return token_length(both, &kind) != length;
}

bool wr_hlsl_word_in(const char *word, const char *list) {
  size_t length = strlen(word);
  for (const char *found = list; length && (found = strstr(found, word)); found++)
    if ((found == list || found[-1] == ' ') && (!found[length] || found[length] == ' '))
      return true;
  return false;
}
