// Replaces the uses of a macro with its body, and drops its definition.
#include "core/hlsl/macros.h"

#include "core/base/hash.h"
#include "reducer/directives/directives.h"

static void note_words(wr_arena *arena, wr_map *words, wr_hlsl_tokens tokens, size_t first) {
  for (size_t i = first; i < tokens.count; i++)
    wr_map_insert(arena, words, wr_hash_string(tokens.items[i].text));
}

// For each token, whether it is a definition to expand.
static bool *choose(const wr_attempt *attempt, wr_hlsl_tokens tokens, bool *any) {
  bool *chosen = WR_NEW_ARRAY(attempt->arena, bool, tokens.count);
  for (size_t i = tokens.count; i--;) {
    const wr_hlsl_token *token = &tokens.items[i];
    chosen[i] = !strcmp(wr_directive_name(attempt->arena, token, NULL), "define") &&
                wr_chooser_take_keyed(attempt->chooser, wr_hash_string(token->text));
    *any |= chosen[i];
  }
  return chosen;
}

// The words in the directives that stay. A macro among them needs its definition.
static wr_map words_in_directives(wr_arena *arena, wr_hlsl_tokens tokens, const bool *chosen) {
  wr_map words = {0};
  for (size_t i = 0; i < tokens.count; i++) {
    wr_hlsl_tokens rest;
    const char *name = wr_directive_name(arena, &tokens.items[i], &rest);
    if (!chosen[i]) note_words(arena, &words, rest, wr_hlsl_word_in(name, "define undef"));
  }
  return words;
}

// Returns whether the directive stays.
static bool obey(wr_hlsl_macros *macros, const wr_hlsl_token *token, bool is_chosen,
                 const wr_map *needed) {
  wr_hlsl_tokens rest;
  const char *name = wr_directive_name(macros->arena, token, &rest);
  if (!wr_hlsl_word_in(name, "define undef") || !rest.count) return true;
  wr_hlsl_macros_undefine(macros, rest.items[0].text);
  return !is_chosen || !wr_hlsl_macros_define(macros, rest, NULL) ||
         wr_map_find(needed, wr_hash_string(rest.items[0].text));
}

void wr_expand_macros(const wr_attempt *attempt) {
  wr_arena *arena = attempt->arena;
  wr_hlsl_tokens tokens = wr_hlsl_lex(arena, wr_case_shader(attempt->candidate)), output = {0};
  bool any = false;
  const bool *chosen = choose(attempt, tokens, &any);
  if (!any) return;
  wr_map needed = words_in_directives(arena, tokens, chosen);
  wr_hlsl_macros macros = {.arena = arena};
  for (size_t first = 0, end; first < tokens.count; first = end + 1) {
    for (end = first; end < tokens.count && tokens.items[end].kind != WR_HLSL_TOKEN_DIRECTIVE;)
      end++;
    wr_hlsl_tokens code = {tokens.items + first, end - first, 0};
    if (!wr_hlsl_macros_expand(&macros, code, &output, NULL)) return;
    if (end < tokens.count && obey(&macros, &tokens.items[end], chosen[end], &needed))
      WR_PUSH(arena, &output, tokens.items[end]);
  }
  wr_case_set_tokens(arena, attempt->candidate, output);
}
