// Puts each included file in the place of its #include. Conditions are not known yet, so a file is
// left out only where an earlier copy of it is certain to have counted.
#include "core/base/text.h"
#include "core/case/message.h"
#include "reducer/directives/directives.h"

enum { MOST_TOKENS = 1 << 20, DEEPEST_INCLUDE = 64 };

typedef struct {
  wr_hlsl_tokens tokens;
  bool has_pragma_once, has_guard;
  bool is_open, has_counted;
} file;

typedef struct {
  wr_arena *arena;
  const wr_case *source;
  file *files; // One for each attachment.
  wr_hlsl_tokens output;
} inliner;

static bool is_pragma_once(wr_arena *arena, const wr_hlsl_token *token) {
  wr_hlsl_tokens rest;
  return !strcmp(wr_directive_name(arena, token, &rest), "pragma") && rest.count &&
         wr_hlsl_token_is(rest.items, "once");
}

static int change_in_depth(const char *directive) {
  return wr_string_starts_with(directive, "if") - !strcmp(directive, "endif");
}

// #ifndef NAME, #define NAME, and the rest of the file up to its #endif.
static bool has_guard(wr_arena *arena, wr_hlsl_tokens tokens) {
  wr_hlsl_tokens tested, defined;
  if (tokens.count < 3 || strcmp(wr_directive_name(arena, &tokens.items[0], &tested), "ifndef") ||
      strcmp(wr_directive_name(arena, &tokens.items[1], &defined), "define") || !tested.count ||
      !defined.count || strcmp(tested.items->text, defined.items->text))
    return false;
  size_t end = 1;
  for (int depth = 1; depth && end < tokens.count; end++)
    depth += change_in_depth(wr_directive_name(arena, &tokens.items[end], NULL));
  return end == tokens.count;
}

static file read_file(wr_arena *arena, wr_bytes text) {
  wr_hlsl_tokens tokens = wr_hlsl_lex(arena, text);
  file read = {0};
  WR_FOREACH(token, &tokens) {
    if (is_pragma_once(arena, token))
      read.has_pragma_once = true;
    else
      WR_PUSH(arena, &read.tokens, *token);
  }
  read.has_guard = has_guard(arena, read.tokens);
  return read;
}

// In one file, `#pragma once` has to become a guard.
static void add_guard(wr_arena *arena, file *unguarded, size_t number) {
  wr_hlsl_tokens guarded = wr_hlsl_lex(
      arena, wr_string_as_bytes(wr_arena_format(
                 arena, "#ifndef INCLUDED_%zu_ONCE\n#define INCLUDED_%zu_ONCE", number, number)));
  WR_APPEND(arena, &guarded, unguarded->tokens.items, unguarded->tokens.count);
  WR_PUSH(arena, &guarded, {"#endif", WR_HLSL_TOKEN_DIRECTIVE});
  *unguarded = (file){guarded, .has_guard = true};
}

static file *included_by(const inliner *state, const wr_hlsl_token *token) {
  if (strcmp(wr_directive_name(state->arena, token, NULL), "include")) return NULL;
  const char *opening = strpbrk(token->text, "\"<");
  const char *name =
      opening ? wr_arena_substring(state->arena, opening + 1, strcspn(opening + 1, "\">")) : "";
  for (size_t i = 0; i < state->source->n_attachments; i++) {
    if (!strcmp(state->source->attachments[i]->name, name)) return &state->files[i];
  }
  return NULL;
}

static bool add_file(inliner *state, file *added, bool is_certain, unsigned nesting) {
  if (added->has_guard && (added->has_counted || added->is_open)) return true;
  if (nesting > DEEPEST_INCLUDE || state->output.count + added->tokens.count > MOST_TOKENS)
    return false;
  added->is_open = true;
  added->has_counted = is_certain;
  int depth = -added->has_guard;
  WR_FOREACH(token, &added->tokens) {
    depth += change_in_depth(wr_directive_name(state->arena, token, NULL));
    file *included = included_by(state, token);
    if (!included)
      WR_PUSH(state->arena, &state->output, *token);
    else if (!add_file(state, included, is_certain && !depth, nesting + 1))
      return false;
  }
  added->is_open = false;
  return true;
}

bool wr_inline_includes(wr_arena *arena, wr_case *source) {
  if (!source->n_attachments) return false;
  inliner state = {arena, source, WR_NEW_ARRAY(arena, file, source->n_attachments)};
  for (size_t i = 0; i < source->n_attachments; i++) {
    file *each = &state.files[i];
    *each = read_file(arena, wr_field_bytes(source->attachments[i]->data));
    if (each->has_pragma_once && !each->has_guard) add_guard(arena, each, i + 1);
  }
  if (!add_file(&state, &(file){wr_hlsl_lex(arena, wr_case_shader(source))}, true, 0)) return false;
  wr_case_set_tokens(arena, source, state.output);
  source->n_attachments = 0;
  return true;
}
