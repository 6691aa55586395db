// A replacement goes back onto the input, followed by a marker. Its macro is switched off until the
// marker is read, which is what keeps a macro from expanding inside itself.
#include "core/hlsl/macros.h"

#include "core/base/hash.h"
#include "core/base/text.h"

enum { EXPANSION_LIMIT = 1 << 20, DEPTH_LIMIT = 100, PARAMETER_LIMIT = 256 };
// A long token counts as several, for each copy of it is read again.
enum { CHARACTERS_PER_TOKEN = 32 };

typedef struct {
  bool has_parameters, is_variadic, is_expanding;
  wr_strings parameters;
  wr_hlsl_tokens body;
} macro;

typedef struct {
  wr_hlsl_token token;
  macro *ended; // Not NULL for a marker.
} pending_token;
typedef WR_VECTOR(pending_token) pending_tokens; // The next to read is the last.
typedef WR_VECTOR(wr_hlsl_tokens) argument_list;

static macro *find(const wr_hlsl_macros *macros, const char *name) {
  wr_map_value *value = wr_map_find(&macros->by_name, wr_hash_string(name));
  return value ? value->pointer : NULL;
}

bool wr_hlsl_macros_have(const wr_hlsl_macros *macros, const char *name) {
  return find(macros, name);
}

void wr_hlsl_macros_undefine(wr_hlsl_macros *macros, const char *name) {
  wr_map_insert(macros->arena, &macros->by_name, wr_hash_string(name))->pointer = NULL;
}

bool wr_hlsl_macros_define(wr_hlsl_macros *macros, wr_hlsl_tokens definition, wr_error *error) {
  const wr_hlsl_token *tokens = definition.items;
  if (!definition.count || tokens[0].kind != WR_HLSL_TOKEN_WORD)
    return WR_FAIL(error, "#define needs a name");
  macro *defined = WR_NEW(macros->arena, macro);
  size_t next = 1;
  defined->has_parameters =
      definition.count > 1 && wr_hlsl_token_is(&tokens[1], "(") && !tokens[1].follows_space;
  while (defined->has_parameters && !wr_hlsl_token_is(&tokens[next++], ")")) {
    if (next == definition.count) return WR_FAIL(error, "the macro's parameters never end");
    defined->is_variadic |= wr_hlsl_token_is(&tokens[next], "...");
    if (tokens[next].kind == WR_HLSL_TOKEN_WORD)
      WR_PUSH(macros->arena, &defined->parameters, tokens[next].text);
  }
  if (defined->parameters.count > PARAMETER_LIMIT)
    return WR_FAIL(error, "a macro has more than %d parameters", PARAMETER_LIMIT);
  if (defined->is_variadic) WR_PUSH(macros->arena, &defined->parameters, "__VA_ARGS__");
  defined->body = (wr_hlsl_tokens){definition.items + next, definition.count - next, 0};
  wr_map_insert(macros->arena, &macros->by_name, wr_hash_string(tokens[0].text))->pointer = defined;
  return true;
}

static bool charge(wr_hlsl_macros *macros, size_t token_count, wr_error *error) {
  return (macros->tokens_made += token_count) <= EXPANSION_LIMIT ||
         WR_FAIL(error, "the source and its macros expand to more than %d tokens", EXPANSION_LIMIT);
}

// The next token, or NULL. It stays on the input.
static const wr_hlsl_token *peek(pending_tokens *input) {
  while (input->count && input->items[input->count - 1].ended)
    input->items[--input->count].ended->is_expanding = false;
  return input->count ? &input->items[input->count - 1].token : NULL;
}

static void push_back(wr_arena *arena, pending_tokens *input, wr_hlsl_tokens tokens) {
  for (size_t i = tokens.count; i--;) WR_PUSH(arena, input, (pending_token){tokens.items[i], NULL});
}

static bool take_arguments(wr_arena *arena, pending_tokens *input, const macro *called,
                           argument_list *arguments) {
  wr_hlsl_tokens argument = {0};
  size_t open_parentheses = 1;
  input->count--;
  for (const wr_hlsl_token *token; open_parentheses && (token = peek(input)); input->count--) {
    open_parentheses += wr_hlsl_token_is(token, "(");
    open_parentheses -= wr_hlsl_token_is(token, ")");
    bool takes_the_rest = called->is_variadic && arguments->count + 1 == called->parameters.count;
    if (!open_parentheses ||
        (open_parentheses == 1 && wr_hlsl_token_is(token, ",") && !takes_the_rest)) {
      if (argument.count || called->parameters.count) WR_PUSH(arena, arguments, argument);
      argument = (wr_hlsl_tokens){0};
    } else {
      WR_PUSH(arena, &argument, *token);
    }
  }
  return !open_parentheses && arguments->count == called->parameters.count;
}

static const wr_hlsl_tokens *argument_named(const macro *called, argument_list arguments,
                                            const char *name) {
  for (size_t i = 0; i < arguments.count; i++)
    if (!strcmp(called->parameters.items[i], name)) return &arguments.items[i];
  return NULL;
}

static bool is_paste_at(const macro *called, size_t index) {
  return index < called->body.count && wr_hlsl_token_is(&called->body.items[index], "##");
}

// Joins the token at `joint` to the one before it.
static bool paste(wr_arena *arena, wr_hlsl_tokens *tokens, size_t joint, wr_error *error) {
  enum { LONGEST_TOKEN = 1024 };
  const char *text =
      wr_arena_format(arena, "%s%s", tokens->items[joint - 1].text, tokens->items[joint].text);
  wr_hlsl_tokens pasted = wr_hlsl_lex_fragment(arena, text);
  if (pasted.count != 1 || strlen(text) > LONGEST_TOKEN)
    return WR_FAIL(error, "pasting does not give one token");
  tokens->items[joint - 1] = pasted.items[0];
  WR_REMOVE_AT(tokens, joint);
  return true;
}

static bool substitute(wr_hlsl_macros *macros, const macro *called, argument_list arguments,
                       wr_hlsl_tokens *result, wr_error *error) {
  // The body counts even where it comes to nothing.
  if (!charge(macros, called->body.count, error)) return false;
  size_t left_operand = 0;
  for (size_t i = 0; i < called->body.count; i++) {
    if (is_paste_at(called, i)) continue;
    const wr_hlsl_token *token = &called->body.items[i];
    const wr_hlsl_tokens *argument = argument_named(called, arguments, token->text);
    size_t joint = result->count;
    bool follows_paste = is_paste_at(called, i - 1);
    if (!follows_paste) left_operand = joint;
    if (!argument)
      WR_PUSH(macros->arena, result, *token);
    else if (follows_paste || is_paste_at(called, i + 1))
      WR_APPEND(macros->arena, result, argument->items, argument->count);
    else if (!wr_hlsl_macros_expand(macros, *argument, result, error))
      return false;
    if (argument && !charge(macros, result->count - joint, error)) return false;
    if (joint > left_operand && joint < result->count &&
        !paste(macros->arena, result, joint, error))
      return false;
  }
  return true;
}

static bool replace(wr_hlsl_macros *macros, pending_tokens *input, macro *called,
                    wr_hlsl_token name, wr_error *error) {
  argument_list arguments = {0};
  wr_hlsl_tokens replacement = {0};
  if (called->has_parameters && !take_arguments(macros->arena, input, called, &arguments))
    return WR_FAIL(error, "the arguments do not fit the macro %s", name.text);
  if (!substitute(macros, called, arguments, &replacement, error)) return false;
  WR_FOREACH(token, &replacement) token->line = name.line;
  if (replacement.count) replacement.items[0].starts_line = name.starts_line;
  called->is_expanding = true;
  WR_PUSH(macros->arena, input, (pending_token){.ended = called});
  push_back(macros->arena, input, replacement);
  return true;
}

bool wr_hlsl_macros_expand(wr_hlsl_macros *macros, wr_hlsl_tokens input, wr_hlsl_tokens *output,
                           wr_error *error) {
  if (++macros->depth > DEPTH_LIMIT)
    return WR_FAIL(error, "macro calls nest more than %d deep", DEPTH_LIMIT);
  if (!charge(macros, input.count, error)) return false;
  pending_tokens pending = {0};
  push_back(macros->arena, &pending, input);
  while (peek(&pending)) {
    wr_hlsl_token token = pending.items[--pending.count].token;
    if (!charge(macros, strlen(token.text) / CHARACTERS_PER_TOKEN, error)) return false;
    macro *called = token.kind == WR_HLSL_TOKEN_WORD ? find(macros, token.text) : NULL;
    token.is_final |= called && called->is_expanding;
    if (token.is_final) called = NULL;
    const wr_hlsl_token *after = called && called->has_parameters ? peek(&pending) : NULL;
    if (!called || (called->has_parameters && !(after && wr_hlsl_token_is(after, "("))))
      WR_PUSH(macros->arena, output, token);
    else if (!replace(macros, &pending, called, token, error))
      return false;
  }
  macros->depth--;
  return true;
}
