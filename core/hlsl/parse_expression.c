// The rules for expressions. A cast is told from parentheses by the names of the types so far.
#include "core/base/hash.h"
#include "core/hlsl/dialects.h"
#include "core/hlsl/parsing.h"

// arguments = "(" (assignment ("," assignment)*)? ")"
static wr_hlsl_node *arguments(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  wr_hlsl_expect(parser, "(");
  wr_hlsl_add_separated(parser, node, wr_hlsl_parse_assignment, ")");
  return wr_hlsl_close(parser, node);
}

static bool sees_type_in_parentheses(const wr_hlsl_parser *parser, uint32_t ahead) {
  const wr_hlsl_token *inside = wr_hlsl_peek(parser, ahead + 1);
  return wr_hlsl_token_is(wr_hlsl_peek(parser, ahead), "(") &&
         (wr_hlsl_is_type_name(parser, inside) ||
          (parser->dialect == WR_DIALECT_OPENCL &&
           (wr_dialect_is_qualifier(parser->dialect, inside->text) ||
            wr_hlsl_word_in(inside->text, "struct union"))));
}

static bool sees_constructor(const wr_hlsl_parser *parser) {
  const wr_hlsl_token *name = wr_hlsl_peek(parser, 0), *next = wr_hlsl_peek(parser, 1);
  if (wr_hlsl_is_type_name(parser, name))
    return wr_hlsl_word_in(next->text, parser->dialect == WR_DIALECT_GLSL ? "( [" : "( <");
  return wr_hlsl_token_is(next, "<") &&
         wr_map_find(&parser->function_templates, wr_hash_string(name->text));
}

// primary = literal | "(" expression ")" | type arguments | name arguments?
// OpenCL C adds: "sizeof" "(" type ")".
static wr_hlsl_node *primary(wr_hlsl_parser *parser) {
  const wr_hlsl_token *token = wr_hlsl_peek(parser, 0);
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_LITERAL);
  if (token->kind == WR_HLSL_TOKEN_NUMBER || token->kind == WR_HLSL_TOKEN_STRING ||
      wr_hlsl_word_in(token->text, "true false")) {
    node->text = wr_hlsl_take(parser);
  } else if (wr_hlsl_accept(parser, "(")) {
    node->kind = WR_HLSL_GROUP;
    wr_hlsl_add(parser, node, wr_hlsl_descend(parser, wr_hlsl_parse_expression));
    wr_hlsl_expect(parser, ")");
  } else if (parser->dialect == WR_DIALECT_OPENCL && wr_hlsl_token_is(token, "sizeof") &&
             sees_type_in_parentheses(parser, 1)) {
    node->kind = WR_HLSL_CALL;
    node->text = wr_hlsl_take(parser);
    wr_hlsl_take(parser);
    wr_hlsl_add_separated(parser, node, wr_hlsl_parse_type, ")");
  } else if (sees_constructor(parser)) {
    node->kind = WR_HLSL_CONSTRUCTOR;
    wr_hlsl_add(parser, node, wr_hlsl_parse_type(parser));
    wr_hlsl_add(parser, node, arguments(parser, wr_hlsl_open(parser, WR_HLSL_LIST)));
  } else {
    node->text = wr_hlsl_take_name(parser);
    node->kind = wr_hlsl_sees(parser, "(") ? WR_HLSL_CALL : WR_HLSL_NAME;
    if (node->kind == WR_HLSL_CALL) arguments(parser, node);
  }
  return wr_hlsl_close(parser, node);
}

// member = name (("<" type ">")? arguments)?
static void member(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  node->text = wr_hlsl_take_name(parser);
  bool is_template = wr_hlsl_sees(parser, "<") &&
                     wr_hlsl_is_type_name(parser, wr_hlsl_peek(parser, 1)) &&
                     !wr_hlsl_token_is(wr_hlsl_peek(parser, 2), "(");
  if (!is_template && !wr_hlsl_sees(parser, "(")) return;
  node->kind = WR_HLSL_METHOD;
  if (is_template) wr_hlsl_take(parser);
  wr_hlsl_add(parser, node,
              is_template ? wr_hlsl_parse_type(parser) : wr_hlsl_open(parser, WR_HLSL_EMPTY));
  if (is_template) wr_hlsl_expect(parser, ">");
  wr_hlsl_add(parser, node, arguments(parser, wr_hlsl_open(parser, WR_HLSL_LIST)));
}

// postfix = primary ("[" expression "]" | "." member | "++" | "--")*
static wr_hlsl_node *postfix(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = primary(parser);
  for (;; wr_hlsl_close(parser, node)) {
    if (wr_hlsl_accept(parser, "[")) {
      node = wr_hlsl_open_with(parser, WR_HLSL_INDEX, node);
      wr_hlsl_add(parser, node, wr_hlsl_descend(parser, wr_hlsl_parse_expression));
      wr_hlsl_expect(parser, "]");
    } else if (wr_hlsl_accept(parser, ".") ||
               (parser->dialect == WR_DIALECT_OPENCL && wr_hlsl_accept(parser, "->"))) {
      node = wr_hlsl_open_with(parser, WR_HLSL_MEMBER, node);
      member(parser, node);
    } else if (wr_hlsl_sees(parser, "++") || wr_hlsl_sees(parser, "--")) {
      node = wr_hlsl_open_with(parser, WR_HLSL_STEP, node);
      node->text = wr_hlsl_take(parser);
    } else {
      return node;
    }
  }
}

static bool sees_cast(const wr_hlsl_parser *parser) {
  if (parser->dialect == WR_DIALECT_GLSL || !sees_type_in_parentheses(parser, 0)) return false;
  enum { LONGEST_TEMPLATE = 12 };
  uint32_t ahead = 2;
  while (ahead < LONGEST_TEMPLATE && !wr_hlsl_word_in(wr_hlsl_peek(parser, ahead)->text, "( ) ["))
    ahead++;
  return !wr_hlsl_token_is(wr_hlsl_peek(parser, ahead), "(");
}

// unary = ("+" | "-" | "!" | "~" | "++" | "--" | "(" type array-sizes ")") unary | postfix
static wr_hlsl_node *unary(wr_hlsl_parser *parser) {
  wr_hlsl_node *node;
  if (wr_hlsl_word_in(wr_hlsl_peek(parser, 0)->text, parser->dialect == WR_DIALECT_OPENCL
                                                         ? "+ - ! ~ ++ -- * &"
                                                         : "+ - ! ~ ++ --")) {
    node = wr_hlsl_open(parser, WR_HLSL_UNARY);
    node->text = wr_hlsl_take(parser);
    if (node->text[1]) node->kind = WR_HLSL_STEP;
  } else if (sees_cast(parser)) {
    node = wr_hlsl_open(parser, WR_HLSL_CAST);
    wr_hlsl_take(parser);
    wr_hlsl_add(parser, node, wr_hlsl_parse_type(parser));
    wr_hlsl_add(parser, node, wr_hlsl_parse_array_sizes(parser));
    wr_hlsl_expect(parser, ")");
  } else {
    return postfix(parser);
  }
  wr_hlsl_add(parser, node, wr_hlsl_descend(parser, unary));
  return wr_hlsl_close(parser, node);
}

static const char *const binary_levels[] = {"||",    "&&",        "|",     "^",   "&",
                                            "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
enum { SUM_LEVEL = 8 };

static int level_of(const wr_hlsl_parser *parser) {
  const wr_hlsl_token *token = wr_hlsl_peek(parser, 0);
  if (parser->dialect == WR_DIALECT_GLSL && wr_hlsl_token_is(token, "^^")) return 0;
  for (int level = 0; level < (int)WR_COUNT_OF(binary_levels); level++)
    if (token->kind == WR_HLSL_TOKEN_SYMBOL && wr_hlsl_word_in(token->text, binary_levels[level]))
      return level;
  return -1;
}

// binary = unary (operator binary)*, for the operators that bind at least as tightly as `lowest`
static wr_hlsl_node *binary(wr_hlsl_parser *parser, int lowest) {
  wr_hlsl_node *node = unary(parser);
  for (int level; (level = level_of(parser)) >= lowest;) {
    node = wr_hlsl_open_with(parser, WR_HLSL_BINARY, node);
    node->text = wr_hlsl_take(parser);
    wr_hlsl_add(parser, node, binary(parser, level + 1));
    wr_hlsl_close(parser, node);
  }
  return node;
}

wr_hlsl_node *wr_hlsl_parse_sum(wr_hlsl_parser *parser) { return binary(parser, SUM_LEVEL); }

// assignment = binary ("?" expression ":" assignment | assignment-operator assignment)?
wr_hlsl_node *wr_hlsl_parse_assignment(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = binary(parser, 0);
  if (wr_hlsl_sees(parser, "?")) {
    node = wr_hlsl_open_with(parser, WR_HLSL_CONDITIONAL, node);
    node->text = wr_hlsl_take(parser);
    wr_hlsl_add(parser, node, wr_hlsl_descend(parser, wr_hlsl_parse_expression));
    wr_hlsl_expect(parser, ":");
  } else if (wr_hlsl_word_in(wr_hlsl_peek(parser, 0)->text, "= += -= *= /= %= &= |= ^= <<= >>=")) {
    node = wr_hlsl_open_with(parser, WR_HLSL_ASSIGNMENT, node);
    node->text = wr_hlsl_take(parser);
  } else {
    return node;
  }
  wr_hlsl_add(parser, node, wr_hlsl_descend(parser, wr_hlsl_parse_assignment));
  return wr_hlsl_close(parser, node);
}

// expression = assignment ("," assignment)*
wr_hlsl_node *wr_hlsl_parse_expression(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_parse_assignment(parser);
  while (wr_hlsl_sees(parser, ",")) {
    node = wr_hlsl_open_with(parser, WR_HLSL_BINARY, node);
    node->text = wr_hlsl_take(parser);
    wr_hlsl_add(parser, node, wr_hlsl_parse_assignment(parser));
    wr_hlsl_close(parser, node);
  }
  return node;
}

// initializer = "{" (initializer ("," initializer)* ","?)? "}" | assignment
wr_hlsl_node *wr_hlsl_parse_initializer(wr_hlsl_parser *parser) {
  if (!wr_hlsl_sees(parser, "{")) return wr_hlsl_parse_assignment(parser);
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_INITIALIZER);
  wr_hlsl_take(parser);
  wr_hlsl_add_separated(parser, node, wr_hlsl_parse_initializer, "}");
  return wr_hlsl_close(parser, node);
}
