// The rules for statements. Each starts after its keyword.
#include "core/hlsl/parsing.h"

static wr_hlsl_rule statement;

static wr_hlsl_node *optional_expression(wr_hlsl_parser *parser, const char *closer) {
  wr_hlsl_node *node = wr_hlsl_sees(parser, closer) ? wr_hlsl_open(parser, WR_HLSL_EMPTY)
                                                    : wr_hlsl_parse_expression(parser);
  wr_hlsl_expect(parser, closer);
  return node;
}

// condition = "(" expression ")"
static wr_hlsl_node *condition(wr_hlsl_parser *parser) {
  wr_hlsl_expect(parser, "(");
  wr_hlsl_node *node = wr_hlsl_parse_expression(parser);
  wr_hlsl_expect(parser, ")");
  return node;
}

// simple = declaration | expression? ";"
static wr_hlsl_node *simple(wr_hlsl_parser *parser) {
  if (wr_hlsl_sees_declaration(parser)) return wr_hlsl_parse_declaration(parser);
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_STATEMENT);
  wr_hlsl_add(parser, node, optional_expression(parser, ";"));
  return wr_hlsl_close(parser, node);
}

static void add_empty(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_add(parser, node, wr_hlsl_open(parser, WR_HLSL_EMPTY));
}

// if = "if" condition statement ("else" statement)?
static void if_statement(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_add(parser, node, condition(parser));
  wr_hlsl_add(parser, node, wr_hlsl_descend(parser, statement));
  if (wr_hlsl_accept(parser, "else"))
    wr_hlsl_add(parser, node, wr_hlsl_descend(parser, statement));
  else
    add_empty(parser, node);
}

// for = "for" "(" simple expression? ";" expression? ")" statement
static void for_statement(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_expect(parser, "(");
  wr_hlsl_add(parser, node, simple(parser));
  wr_hlsl_add(parser, node, optional_expression(parser, ";"));
  wr_hlsl_add(parser, node, optional_expression(parser, ")"));
  wr_hlsl_add(parser, node, wr_hlsl_descend(parser, statement));
}

// while = "while" condition statement
static void while_statement(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  add_empty(parser, node);
  wr_hlsl_add(parser, node, condition(parser));
  add_empty(parser, node);
  wr_hlsl_add(parser, node, wr_hlsl_descend(parser, statement));
}

// do = "do" statement "while" condition ";"
static void do_statement(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  add_empty(parser, node);
  wr_hlsl_node *body = wr_hlsl_descend(parser, statement);
  wr_hlsl_expect(parser, "while");
  wr_hlsl_add(parser, node, condition(parser));
  add_empty(parser, node);
  wr_hlsl_add(parser, node, body);
  wr_hlsl_expect(parser, ";");
}

// switch = "switch" condition block
static void switch_statement(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_add(parser, node, condition(parser));
  wr_hlsl_add(parser, node, wr_hlsl_parse_block(parser));
}

// label = "case" expression ":" | "default" ":"
static void label(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_add(parser, node, optional_expression(parser, ":"));
}

// jump = ("break" | "continue" | "discard" | "return") expression? ";"
static void jump(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_add(parser, node, optional_expression(parser, ";"));
}

// block = "{" statement* "}"
wr_hlsl_node *wr_hlsl_parse_block(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_BLOCK);
  wr_hlsl_add_braced(parser, node, statement);
  return wr_hlsl_close(parser, node);
}

// statement = attributes statement | block | if | for | while | do | switch | label | jump | simple
// OpenCL C adds: name ":" | "goto" name ";", which read like a default and a break.
static wr_hlsl_node *statement(wr_hlsl_parser *parser) {
  static const struct {
    const char *keywords;
    wr_hlsl_kind kind;
    void (*rest)(wr_hlsl_parser *parser, wr_hlsl_node *node);
  } rules[] = {
      {"if", WR_HLSL_IF, if_statement},
      {"for", WR_HLSL_LOOP, for_statement},
      {"while", WR_HLSL_LOOP, while_statement},
      {"do", WR_HLSL_LOOP, do_statement},
      {"switch", WR_HLSL_SWITCH, switch_statement},
      {"case default", WR_HLSL_LABEL, label},
      {"break continue discard return", WR_HLSL_JUMP, jump},
  };
  if (wr_hlsl_sees(parser, "{")) return wr_hlsl_parse_block(parser);
  if (wr_hlsl_sees(parser, "[")) {
    wr_hlsl_node *node =
        wr_hlsl_open_with(parser, WR_HLSL_ATTRIBUTED, wr_hlsl_parse_attributes(parser));
    wr_hlsl_add(parser, node, wr_hlsl_descend(parser, statement));
    return wr_hlsl_close(parser, node);
  }
  const char *keyword = wr_hlsl_peek(parser, 0)->text;
  if (parser->dialect == WR_DIALECT_OPENCL && wr_hlsl_peek(parser, 0)->kind == WR_HLSL_TOKEN_WORD)
    keyword = wr_hlsl_token_is(wr_hlsl_peek(parser, 1), ":") ? "default"
              : wr_hlsl_sees(parser, "goto")                 ? "break"
                                                             : keyword;
  for (size_t i = 0; i < WR_COUNT_OF(rules); i++) {
    if (!wr_hlsl_word_in(keyword, rules[i].keywords)) continue;
    wr_hlsl_node *node = wr_hlsl_open(parser, rules[i].kind);
    node->text = wr_hlsl_take(parser);
    rules[i].rest(parser, node);
    return wr_hlsl_close(parser, node);
  }
  return simple(parser);
}
