#include "core/base/text.h"
#include "core/hlsl/parsing.h"

const wr_hlsl_token *wr_hlsl_peek(const wr_hlsl_parser *parser, uint32_t ahead) {
  static const wr_hlsl_token end = {"", WR_HLSL_TOKEN_END};
  size_t index = (size_t)parser->next + ahead;
  bool stopped = parser->failed || parser->too_deep_line || index >= parser->tokens.count;
  return stopped ? &end : &parser->tokens.items[index];
}

static bool at_end(const wr_hlsl_parser *parser) {
  return wr_hlsl_peek(parser, 0)->kind == WR_HLSL_TOKEN_END;
}

bool wr_hlsl_sees(const wr_hlsl_parser *parser, const char *text) {
  return wr_hlsl_token_is(wr_hlsl_peek(parser, 0), text);
}

bool wr_hlsl_accept(wr_hlsl_parser *parser, const char *text) {
  if (*text == '>' && !text[1] && wr_hlsl_sees(parser, ">>")) {
    parser->next += parser->inside_shift;
    parser->inside_shift = !parser->inside_shift;
    return true;
  }
  if (!wr_hlsl_sees(parser, text)) return false;
  parser->next++;
  return true;
}

void wr_hlsl_expect(wr_hlsl_parser *parser, const char *text) {
  if (!wr_hlsl_accept(parser, text)) parser->failed = true;
}

const char *wr_hlsl_take(wr_hlsl_parser *parser) {
  const char *text = wr_hlsl_peek(parser, 0)->text;
  parser->next += !at_end(parser);
  return text;
}

const char *wr_hlsl_take_name(wr_hlsl_parser *parser) {
  wr_text name = {.arena = parser->arena};
  for (;;) {
    if (wr_hlsl_peek(parser, 0)->kind != WR_HLSL_TOKEN_WORD) parser->failed = true;
    const char *word = wr_hlsl_take(parser);
    if (!name.count && !wr_hlsl_sees(parser, "::")) return word;
    wr_text_append(&name, word);
    if (!wr_hlsl_accept(parser, "::")) return wr_text_string(&name);
    wr_text_append(&name, "::");
  }
}

wr_hlsl_node *wr_hlsl_open(wr_hlsl_parser *parser, wr_hlsl_kind kind) {
  wr_hlsl_node *node = WR_NEW(parser->arena, wr_hlsl_node);
  node->kind = kind;
  node->first = node->end = parser->next;
  node->text = "";
  return node;
}

wr_hlsl_node *wr_hlsl_open_with(wr_hlsl_parser *parser, wr_hlsl_kind kind, wr_hlsl_node *child) {
  wr_hlsl_node *node = wr_hlsl_open(parser, kind);
  node->first = child->first;
  wr_hlsl_add(parser, node, child);
  return node;
}

wr_hlsl_node *wr_hlsl_close(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  node->end = parser->next;
  return node;
}

static void check_depth(wr_hlsl_parser *parser, uint32_t depth) {
  if (depth <= WR_HLSL_NESTING_LIMIT || parser->too_deep_line) return;
  parser->too_deep_line = parser->tokens.items[WR_MIN(parser->next, parser->tokens.count - 1)].line;
}

void wr_hlsl_add(wr_hlsl_parser *parser, wr_hlsl_node *node, wr_hlsl_node *child) {
  child->parent = node;
  node->height = WR_MAX(node->height, child->height + 1);
  // A long chain such as a + b + c + ... is deep although parsing it is not.
  check_depth(parser, node->height);
  WR_PUSH(parser->arena, &node->children, child);
}

wr_hlsl_node *wr_hlsl_descend(wr_hlsl_parser *parser, wr_hlsl_rule *rule) {
  check_depth(parser, ++parser->depth);
  parser->failed |= parser->too_deep_line != 0;
  wr_hlsl_node *node = parser->failed ? wr_hlsl_open(parser, WR_HLSL_EMPTY) : rule(parser);
  parser->depth--;
  return node;
}

// opaque = balanced tokens, up to a ";" or the end of a pair of braces
static wr_hlsl_node *opaque(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_OPAQUE);
  size_t open_brackets = 0;
  do {
    const char *text = wr_hlsl_take(parser);
    if (wr_hlsl_word_in(text, "( [ {")) open_brackets++;
    if (wr_hlsl_word_in(text, ") ] }") && open_brackets) open_brackets--;
    if (open_brackets) continue;
    if (*text == '}') wr_hlsl_accept(parser, ";");
    if (*text == '}' || *text == ';' || wr_hlsl_sees(parser, "}")) break;
  } while (!at_end(parser));
  return wr_hlsl_close(parser, node);
}

// Applies a rule, falling back on a directive or opaque tokens.
static wr_hlsl_node *tolerate(wr_hlsl_parser *parser, wr_hlsl_rule *rule) {
  if (at_end(parser) || wr_hlsl_sees(parser, "}")) {
    parser->failed = true;
    return wr_hlsl_open(parser, WR_HLSL_EMPTY);
  }
  if (wr_hlsl_peek(parser, 0)->kind == WR_HLSL_TOKEN_DIRECTIVE) {
    wr_hlsl_node *directive = wr_hlsl_open(parser, WR_HLSL_DIRECTIVE);
    directive->text = wr_hlsl_take(parser);
    return wr_hlsl_close(parser, directive);
  }
  // Each unclosed block reads the rest of the source again, and those within it do the same.
  enum { REREADINGS = 8, SPARE_TOKENS = 20000 };
  if (parser->rewound > REREADINGS * parser->tokens.count + SPARE_TOKENS) return opaque(parser);
  uint32_t start = parser->next;
  wr_hlsl_node *node = wr_hlsl_descend(parser, rule);
  if (!parser->failed && !parser->inside_shift) return node;
  parser->failed = parser->inside_shift = false;
  parser->rewound += parser->next - start;
  parser->next = start;
  return opaque(parser);
}

void wr_hlsl_add_braced(wr_hlsl_parser *parser, wr_hlsl_node *node, wr_hlsl_rule *item) {
  wr_hlsl_expect(parser, "{");
  while (!at_end(parser) && !wr_hlsl_sees(parser, "}"))
    wr_hlsl_add(parser, node, tolerate(parser, item));
  wr_hlsl_expect(parser, "}");
}

void wr_hlsl_add_separated(wr_hlsl_parser *parser, wr_hlsl_node *node, wr_hlsl_rule *item,
                           const char *closer) {
  if (wr_hlsl_accept(parser, closer)) return;
  do {
    if (*closer == '}' && wr_hlsl_sees(parser, closer)) break;
    wr_hlsl_add(parser, node, wr_hlsl_descend(parser, item));
  } while (wr_hlsl_accept(parser, ","));
  wr_hlsl_expect(parser, closer);
}

static void list_nodes(wr_arena *arena, wr_hlsl_node *node, wr_hlsl_nodes *nodes) {
  WR_PUSH(arena, nodes, node);
  WR_FOREACH(child, &node->children) list_nodes(arena, *child, nodes);
}

static wr_hlsl_tree *parse(wr_arena *arena, wr_dialect dialect, wr_hlsl_tokens tokens,
                           wr_error *error) {
  wr_hlsl_parser parser = {.arena = arena, .tokens = tokens, .dialect = dialect};
  wr_hlsl_node *root = wr_hlsl_open(&parser, WR_HLSL_LIST);
  while (!at_end(&parser))
    wr_hlsl_add(&parser, root,
                wr_hlsl_sees(&parser, "}") ? opaque(&parser)
                                           : tolerate(&parser, wr_hlsl_parse_declaration));
  if (parser.too_deep_line)
    return WR_FAIL_NULL(error, "line %u: nested more than %d deep", parser.too_deep_line,
                        WR_HLSL_NESTING_LIMIT);
  wr_hlsl_tree *tree = WR_NEW(arena, wr_hlsl_tree);
  tree->tokens = tokens;
  tree->dialect = dialect;
  tree->root = wr_hlsl_close(&parser, root);
  list_nodes(arena, root, &tree->nodes);
  return tree;
}

wr_hlsl_tree *wr_hlsl_parse_tokens(wr_arena *arena, wr_hlsl_tokens tokens, wr_error *error) {
  return parse(arena, WR_DIALECT_HLSL, tokens, error);
}

wr_hlsl_tree *wr_hlsl_parse_dialect(wr_arena *arena, wr_dialect dialect, wr_bytes source,
                                    wr_error *error) {
  if (source.size > WR_HLSL_SOURCE_LIMIT)
    return WR_FAIL_NULL(error, "more than %d MiB of source", WR_HLSL_SOURCE_LIMIT >> 20);
  return parse(arena, dialect, wr_hlsl_lex(arena, source), error);
}

wr_hlsl_tree *wr_hlsl_parse(wr_arena *arena, wr_bytes source, wr_error *error) {
  return wr_hlsl_parse_dialect(arena, WR_DIALECT_HLSL, source, error);
}

wr_hlsl_node *wr_hlsl_parse_lone_expression(wr_arena *arena, wr_hlsl_tokens tokens) {
  wr_hlsl_parser parser = {.arena = arena, .tokens = tokens};
  wr_hlsl_node *node = wr_hlsl_parse_expression(&parser);
  return parser.failed || parser.too_deep_line || parser.next < tokens.count ? NULL : node;
}
