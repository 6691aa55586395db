// What the parser's files share. A rule that does not match sets `failed` and still returns a node.
// From then on the parser sees only the end of the file, so every rule unwinds by itself, up to the
// statement or declaration that starts again as opaque tokens.
#pragma once

#include "core/base/map.h"
#include "core/hlsl/parser.h"

typedef struct {
  wr_arena *arena;
  wr_hlsl_tokens tokens;
  uint32_t next;
  uint32_t depth;
  bool failed;
  bool inside_shift;      // The first '>' of the next token, ">>", has been taken.
  size_t rewound;         // Tokens that failed rules have read.
  uint32_t too_deep_line; // Not 0 once the nesting limit is passed, which ends the parse.
  wr_map type_names, function_templates;
  wr_dialect dialect;
} wr_hlsl_parser;

typedef wr_hlsl_node *wr_hlsl_rule(wr_hlsl_parser *parser);

const wr_hlsl_token *wr_hlsl_peek(const wr_hlsl_parser *parser, uint32_t ahead);
bool wr_hlsl_sees(const wr_hlsl_parser *parser, const char *text);
bool wr_hlsl_accept(wr_hlsl_parser *parser, const char *text);
void wr_hlsl_expect(wr_hlsl_parser *parser, const char *text);
const char *wr_hlsl_take(wr_hlsl_parser *parser);
// A word, with any "::" in it.
const char *wr_hlsl_take_name(wr_hlsl_parser *parser);

// A node that starts at the next token, or with its first child, and ends when it is closed.
wr_hlsl_node *wr_hlsl_open(wr_hlsl_parser *parser, wr_hlsl_kind kind);
wr_hlsl_node *wr_hlsl_open_with(wr_hlsl_parser *parser, wr_hlsl_kind kind, wr_hlsl_node *child);
wr_hlsl_node *wr_hlsl_close(wr_hlsl_parser *parser, wr_hlsl_node *node);
void wr_hlsl_add(wr_hlsl_parser *parser, wr_hlsl_node *node, wr_hlsl_node *child);

// Applies a rule under the nesting limit.
wr_hlsl_node *wr_hlsl_descend(wr_hlsl_parser *parser, wr_hlsl_rule *rule);
// "{" item* "}"
void wr_hlsl_add_braced(wr_hlsl_parser *parser, wr_hlsl_node *node, wr_hlsl_rule *item);
// (item ("," item)*)? closer
void wr_hlsl_add_separated(wr_hlsl_parser *parser, wr_hlsl_node *node, wr_hlsl_rule *item,
                           const char *closer);

bool wr_hlsl_is_type_name(const wr_hlsl_parser *parser, const wr_hlsl_token *token);
bool wr_hlsl_sees_declaration(const wr_hlsl_parser *parser);
wr_hlsl_rule wr_hlsl_parse_expression, wr_hlsl_parse_assignment, wr_hlsl_parse_sum,
    wr_hlsl_parse_initializer, wr_hlsl_parse_type, wr_hlsl_parse_array_sizes,
    wr_hlsl_parse_attributes, wr_hlsl_parse_declaration, wr_hlsl_parse_block;
