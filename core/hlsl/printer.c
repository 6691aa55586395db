#include "core/hlsl/printer.h"

#include <stdlib.h>

#include "core/base/text.h"

typedef struct {
  wr_text text;
  wr_hlsl_token last;
  unsigned open_braces;
  bool owes_line_break; // A removed token started the line.
  bool keeps_lines;     // Because the source mentions __LINE__.
  uint32_t line;
} printer;

static void print_separator(printer *state, const wr_hlsl_token *token) {
  enum { DEEPEST_INDENT = 20 };
  bool is_directive = token->kind == WR_HLSL_TOKEN_DIRECTIVE;
  bool starts_line = (token->starts_line || state->owes_line_break) && *token->text != '#';
  if (starts_line || is_directive || state->last.kind == WR_HLSL_TOKEN_DIRECTIVE) {
    int indent = is_directive ? 0 : 2 * (int)WR_MIN(state->open_braces, DEEPEST_INDENT);
    // A backslash would join the lines.
    if (wr_string_ends_with(state->last.text, "\\")) wr_text_append(&state->text, " ");
    wr_text_format(&state->text, "\n%*s", indent, "");
  } else if (token->follows_space || wr_hlsl_tokens_would_merge(&state->last, token)) {
    wr_text_append(&state->text, " ");
  }
}

static void print_token(printer *state, const wr_hlsl_token *token) {
  if (wr_hlsl_token_is(token, "}") && state->open_braces) state->open_braces--;
  // The separator has the last line break.
  bool breaks =
      state->last.text && (token->starts_line || state->last.kind == WR_HLSL_TOKEN_DIRECTIVE);
  for (state->line += breaks; state->keeps_lines && state->line < token->line; state->line++)
    wr_text_append(&state->text, "\n");
  if (state->last.text) print_separator(state, token);
  wr_text_append(&state->text, token->text);
  state->open_braces += wr_hlsl_token_is(token, "{");
  state->last = *token;
  state->owes_line_break = false;
}

static void print_tokens(printer *state, wr_hlsl_tokens tokens, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) print_token(state, &tokens.items[i]);
}

// The new tokens are spaced like the first of those that they replace.
static void print_edit(printer *state, const wr_hlsl_tree *tree, const wr_hlsl_edit *edit) {
  wr_hlsl_tokens tokens = wr_hlsl_lex(state->text.arena, wr_string_as_bytes(edit->text));
  if (edit->first < tree->tokens.count) {
    const wr_hlsl_token *replaced = &tree->tokens.items[edit->first];
    state->owes_line_break |= replaced->starts_line;
    if (tokens.count) tokens.items[0].starts_line = *edit->text == '\n';
    if (tokens.count) tokens.items[0].follows_space |= replaced->follows_space;
  }
  print_tokens(state, tokens, 0, tokens.count);
}

static int compare_edits(const void *left, const void *right) {
  const wr_hlsl_edit *first = left, *second = right;
  if (first->first != second->first) return first->first < second->first ? -1 : 1;
  if (first->end == second->end) return strcmp(first->text, second->text);
  if (first->end == first->first || second->end == second->first)
    return first->end < second->end ? -1 : 1;
  return first->end > second->end ? -1 : 1;
}

const char *wr_hlsl_print(wr_arena *arena, const wr_hlsl_tree *tree, wr_hlsl_edits edits) {
  printer state = {.text = {.arena = arena}, .line = 1};
  WR_FOREACH(token, &tree->tokens) state.keeps_lines |= !!strstr(token->text, "__LINE__");
  wr_hlsl_edits sorted = {0};
  WR_APPEND(arena, &sorted, edits.items, edits.count);
  if (sorted.count) qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_edits);
  size_t next = 0;
  WR_FOREACH(edit, &sorted) {
    if (edit->first < next) continue;
    print_tokens(&state, tree->tokens, next, edit->first);
    print_edit(&state, tree, edit);
    next = edit->end;
  }
  print_tokens(&state, tree->tokens, next, tree->tokens.count);
  wr_text_append(&state.text, "\n");
  return wr_text_string(&state.text);
}

const char *wr_hlsl_print_node(wr_arena *arena, const wr_hlsl_tree *tree,
                               const wr_hlsl_node *node) {
  printer state = {.text = {.arena = arena}};
  print_tokens(&state, tree->tokens, node->first, node->end);
  return wr_text_string(&state.text);
}

const char *wr_hlsl_print_operand(wr_arena *arena, const wr_hlsl_tree *tree,
                                  const wr_hlsl_node *node) {
  const char *text = wr_hlsl_print_node(arena, tree, node);
  bool is_loose = node->kind >= WR_HLSL_UNARY && node->kind <= WR_HLSL_CAST;
  return is_loose ? wr_arena_format(arena, "(%s)", text) : text;
}

wr_hlsl_edit wr_hlsl_removing_item(const wr_hlsl_tree *tree, const wr_hlsl_node *item) {
  wr_hlsl_edit edit = wr_hlsl_replacing(item, "");
  if (edit.end < tree->tokens.count && wr_hlsl_token_is(&tree->tokens.items[edit.end], ","))
    edit.end++;
  else if (edit.first && wr_hlsl_token_is(&tree->tokens.items[edit.first - 1], ","))
    edit.first--;
  return edit;
}
