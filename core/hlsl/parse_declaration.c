// The rules for types and declarations.
#include "core/base/hash.h"
#include "core/hlsl/dialects.h"
#include "core/hlsl/parsing.h"

static bool sees_qualifier(const wr_hlsl_parser *parser) {
  return wr_dialect_is_qualifier(parser->dialect, wr_hlsl_peek(parser, 0)->text);
}

static bool sees_word(const wr_hlsl_parser *parser, uint32_t ahead) {
  return wr_hlsl_peek(parser, ahead)->kind == WR_HLSL_TOKEN_WORD;
}

bool wr_hlsl_is_type_name(const wr_hlsl_parser *parser, const wr_hlsl_token *token) {
  wr_hlsl_type unused;
  if (token->kind != WR_HLSL_TOKEN_WORD) return false;
  return wr_dialect_type_from_name(parser->dialect, token->text, &unused) ||
         wr_map_find(&parser->type_names, wr_hash_string(token->text));
}

static void note_type_name(wr_hlsl_parser *parser, const char *name) {
  wr_map_insert(parser->arena, &parser->type_names, wr_hash_string(name));
}

// In GLSL, `float[2] a` declares and `float[2](a, b)` constructs.
static bool sees_word_after_sizes(const wr_hlsl_parser *parser) {
  enum { LONGEST_SIZES = 32 };
  for (uint32_t ahead = 1; ahead < LONGEST_SIZES; ahead++) {
    if (wr_hlsl_token_is(wr_hlsl_peek(parser, ahead), "]") &&
        !wr_hlsl_token_is(wr_hlsl_peek(parser, ahead + 1), "["))
      return sees_word(parser, ahead + 1);
  }
  return false;
}

bool wr_hlsl_sees_declaration(const wr_hlsl_parser *parser) {
  static const char *const after_type[] = {
      [WR_DIALECT_HLSL] = "<", [WR_DIALECT_GLSL] = "[", [WR_DIALECT_OPENCL] = "*"};
  if (!sees_word(parser, 0) || wr_hlsl_sees(parser, "else")) return false;
  return sees_word(parser, 1) || wr_hlsl_sees(parser, "struct") ||
         (wr_hlsl_is_type_name(parser, wr_hlsl_peek(parser, 0)) &&
          wr_hlsl_token_is(wr_hlsl_peek(parser, 1), after_type[parser->dialect]) &&
          (parser->dialect != WR_DIALECT_GLSL || sees_word_after_sizes(parser)));
}

// call = name ("(" arguments ")")?
static wr_hlsl_node *named_call(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  node->text = wr_hlsl_take_name(parser);
  if (wr_hlsl_accept(parser, "("))
    wr_hlsl_add_separated(parser, node, wr_hlsl_parse_assignment, ")");
  return wr_hlsl_close(parser, node);
}

// attribute = "[" call "]" | "[[" call "]]"
static wr_hlsl_node *attribute(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_ATTRIBUTE);
  wr_hlsl_take(parser);
  bool is_doubled = wr_hlsl_accept(parser, "[");
  named_call(parser, node);
  wr_hlsl_expect(parser, "]");
  if (is_doubled) wr_hlsl_expect(parser, "]");
  return wr_hlsl_close(parser, node);
}

wr_hlsl_node *wr_hlsl_parse_attributes(wr_hlsl_parser *parser) {
  wr_hlsl_node *list = wr_hlsl_open(parser, WR_HLSL_LIST);
  while (wr_hlsl_sees(parser, "[")) wr_hlsl_add(parser, list, attribute(parser));
  return wr_hlsl_close(parser, list);
}

// template-parameter = ("typename" | "class" | "int" | "uint") name
static wr_hlsl_node *template_parameter(wr_hlsl_parser *parser) {
  const char *sort = wr_hlsl_peek(parser, 0)->text;
  bool is_type = wr_hlsl_word_in(sort, "typename class");
  wr_hlsl_node *node = wr_hlsl_open(parser, is_type ? WR_HLSL_TYPE : WR_HLSL_NAME);
  parser->failed |= !is_type && !wr_hlsl_word_in(sort, "int uint");
  wr_hlsl_take(parser);
  node->text = wr_hlsl_take_name(parser);
  if (is_type) note_type_name(parser, node->text);
  return wr_hlsl_close(parser, node);
}

// template = "template" "<" template-parameters ">"
static wr_hlsl_node *template_head(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_TEMPLATE);
  node->text = wr_hlsl_take(parser);
  wr_hlsl_expect(parser, "<");
  wr_hlsl_add_separated(parser, node, template_parameter, ">");
  return wr_hlsl_close(parser, node);
}

// prefix = (template | attribute | call | qualifier)*
static wr_hlsl_node *prefix(wr_hlsl_parser *parser) {
  wr_hlsl_node *list = wr_hlsl_open(parser, WR_HLSL_LIST);
  for (;;) {
    if (wr_hlsl_sees(parser, "[")) {
      wr_hlsl_add(parser, list, attribute(parser));
    } else if (parser->dialect == WR_DIALECT_HLSL && wr_hlsl_sees(parser, "template")) {
      wr_hlsl_add(parser, list, template_head(parser));
    } else if (wr_dialect_is_attribute(parser->dialect, wr_hlsl_peek(parser, 0)->text)) {
      wr_hlsl_add(parser, list, named_call(parser, wr_hlsl_open(parser, WR_HLSL_ATTRIBUTE)));
    } else if (sees_qualifier(parser)) {
      wr_hlsl_node *qualifier = wr_hlsl_open(parser, WR_HLSL_QUALIFIER);
      qualifier->text = wr_hlsl_take(parser);
      wr_hlsl_add(parser, list, wr_hlsl_close(parser, qualifier));
    } else {
      return wr_hlsl_close(parser, list);
    }
  }
}

// annotations = (":" (call | sum))*
static wr_hlsl_node *annotations(wr_hlsl_parser *parser) {
  wr_hlsl_node *list = wr_hlsl_open(parser, WR_HLSL_LIST);
  while (wr_hlsl_sees(parser, ":")) {
    wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_ANNOTATION);
    wr_hlsl_take(parser);
    if (sees_word(parser, 0))
      named_call(parser, node);
    else
      wr_hlsl_add(parser, node, wr_hlsl_descend(parser, wr_hlsl_parse_sum));
    wr_hlsl_add(parser, list, wr_hlsl_close(parser, node));
  }
  return wr_hlsl_close(parser, list);
}

// array-sizes = ("[" expression? "]")*
wr_hlsl_node *wr_hlsl_parse_array_sizes(wr_hlsl_parser *parser) {
  wr_hlsl_node *list = wr_hlsl_open(parser, WR_HLSL_LIST);
  while (wr_hlsl_accept(parser, "[")) {
    wr_hlsl_add(parser, list,
                wr_hlsl_sees(parser, "]") ? wr_hlsl_open(parser, WR_HLSL_EMPTY)
                                          : wr_hlsl_descend(parser, wr_hlsl_parse_expression));
    wr_hlsl_expect(parser, "]");
  }
  return wr_hlsl_close(parser, list);
}

// template-argument = type | sum
static wr_hlsl_node *template_argument(wr_hlsl_parser *parser) {
  bool is_type = wr_hlsl_is_type_name(parser, wr_hlsl_peek(parser, 0));
  return is_type ? wr_hlsl_parse_type(parser) : wr_hlsl_parse_sum(parser);
}

// pointers = ("*" | qualifier)*, in OpenCL C
static void skip_pointers(wr_hlsl_parser *parser) {
  while (parser->dialect == WR_DIALECT_OPENCL &&
         (wr_hlsl_sees(parser, "*") || sees_qualifier(parser)))
    wr_hlsl_take(parser);
}

// In OpenCL C a type may have several words, of which the last says most: `unsigned long`.
static const char *type_name(wr_hlsl_parser *parser) {
  skip_pointers(parser);
  const char *name = wr_hlsl_take_name(parser);
  while (parser->dialect == WR_DIALECT_OPENCL &&
         wr_hlsl_word_in(wr_hlsl_peek(parser, 0)->text, "char short int long"))
    name = wr_hlsl_take(parser);
  return name;
}

// type = "struct" name? "{" declaration* "}" | "struct"? name ("<" template-arguments ">")?
// GLSL adds: name "{" declaration* "}" | name array-sizes. OpenCL C adds: type pointers.
wr_hlsl_node *wr_hlsl_parse_type(wr_hlsl_parser *parser) {
  static const char *const keywords[] = {[WR_DIALECT_HLSL] = "struct class",
                                         [WR_DIALECT_GLSL] = "struct",
                                         [WR_DIALECT_OPENCL] = "struct union"};
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_TYPE);
  bool is_glsl = parser->dialect == WR_DIALECT_GLSL;
  bool is_struct = wr_hlsl_word_in(wr_hlsl_peek(parser, 0)->text, keywords[parser->dialect]);
  if (is_struct) wr_hlsl_take(parser);
  if (!is_struct || sees_word(parser, 0)) node->text = type_name(parser);
  is_struct |= is_glsl && wr_hlsl_sees(parser, "{");
  if (is_struct) note_type_name(parser, node->text);
  if (is_struct && wr_hlsl_sees(parser, "{")) {
    node->kind = WR_HLSL_STRUCT;
    wr_hlsl_add_braced(parser, node, wr_hlsl_parse_declaration);
  } else if (wr_hlsl_accept(parser, "<")) {
    wr_hlsl_add_separated(parser, node, template_argument, ">");
  } else if (is_glsl && wr_hlsl_sees(parser, "[")) {
    wr_hlsl_add(parser, node, wr_hlsl_parse_array_sizes(parser));
  }
  skip_pointers(parser);
  return wr_hlsl_close(parser, node);
}

// variable = pointers name array-sizes annotations ("=" initializer)?
static wr_hlsl_node *variable(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_open(parser, WR_HLSL_VARIABLE);
  skip_pointers(parser);
  if (!wr_hlsl_word_in(wr_hlsl_peek(parser, 0)->text, ", )"))
    node->text = wr_hlsl_take_name(parser);
  wr_hlsl_add(parser, node, wr_hlsl_parse_array_sizes(parser));
  wr_hlsl_add(parser, node, annotations(parser));
  wr_hlsl_add(parser, node,
              wr_hlsl_accept(parser, "=") ? wr_hlsl_parse_initializer(parser)
                                          : wr_hlsl_open(parser, WR_HLSL_EMPTY));
  return wr_hlsl_close(parser, node);
}

static wr_hlsl_node *open_declaration(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = wr_hlsl_open_with(parser, WR_HLSL_DECLARATION, prefix(parser));
  // As in `layout(local_size_x = 8) in;`.
  bool has_no_type = parser->dialect == WR_DIALECT_GLSL && wr_hlsl_sees(parser, ";");
  wr_hlsl_add(parser, node,
              has_no_type ? wr_hlsl_open(parser, WR_HLSL_EMPTY) : wr_hlsl_parse_type(parser));
  return node;
}

// parameter = prefix type variable
static wr_hlsl_node *parameter(wr_hlsl_parser *parser) {
  wr_hlsl_node *node = open_declaration(parser);
  wr_hlsl_add(parser, node, variable(parser));
  return wr_hlsl_close(parser, node);
}

static bool sees_operator(const wr_hlsl_parser *parser) {
  return parser->dialect == WR_DIALECT_HLSL && wr_hlsl_sees(parser, "operator") &&
         wr_hlsl_token_is(wr_hlsl_peek(parser, 2), "(") &&
         wr_hlsl_word_in(wr_hlsl_peek(parser, 1)->text,
                         "+ - * / % & | ^ << >> == != < > <= >= ! ~");
}

// function = (name | "operator" symbol) "(" parameters ")" "const"? annotations (block | ";")
static void function(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  node->kind = WR_HLSL_FUNCTION;
  bool is_operator = sees_operator(parser);
  node->text = wr_hlsl_take(parser);
  if (is_operator) node->text = wr_arena_format(parser->arena, "operator%s", wr_hlsl_take(parser));
  if (wr_hlsl_find_child(wr_hlsl_child(node, WR_HLSL_PREFIX), "template"))
    wr_map_insert(parser->arena, &parser->function_templates, wr_hash_string(node->text));
  wr_hlsl_node *parameters = wr_hlsl_open(parser, WR_HLSL_LIST);
  wr_hlsl_take(parser);
  if (wr_hlsl_token_is(wr_hlsl_peek(parser, 1), ")")) wr_hlsl_accept(parser, "void");
  wr_hlsl_add_separated(parser, parameters, parameter, ")");
  wr_hlsl_add(parser, node, wr_hlsl_close(parser, parameters));
  wr_hlsl_accept(parser, "const");
  wr_hlsl_add(parser, node, annotations(parser));
  wr_hlsl_add(parser, node,
              wr_hlsl_accept(parser, ";") ? wr_hlsl_open(parser, WR_HLSL_EMPTY)
                                          : wr_hlsl_parse_block(parser));
}

// buffer = name? annotations "{" declaration* "}" ";"?
static void buffer(wr_hlsl_parser *parser, wr_hlsl_node *node) {
  node->kind = WR_HLSL_BUFFER;
  if (sees_word(parser, 0)) node->text = wr_hlsl_take(parser);
  wr_hlsl_node *suffix = annotations(parser);
  wr_hlsl_node *members = wr_hlsl_open(parser, WR_HLSL_LIST);
  wr_hlsl_add_braced(parser, members, wr_hlsl_parse_declaration);
  wr_hlsl_add(parser, node, wr_hlsl_close(parser, members));
  wr_hlsl_add(parser, node, suffix);
  wr_hlsl_accept(parser, ";");
}

// declaration = ";" | prefix type (buffer | function | variables? ";")
wr_hlsl_node *wr_hlsl_parse_declaration(wr_hlsl_parser *parser) {
  if (wr_hlsl_sees(parser, ";")) {
    wr_hlsl_node *nothing = wr_hlsl_open(parser, WR_HLSL_EMPTY);
    wr_hlsl_take(parser);
    return wr_hlsl_close(parser, nothing);
  }
  wr_hlsl_node *node = open_declaration(parser);
  if (wr_hlsl_word_in(wr_hlsl_child(node, WR_HLSL_BASE_TYPE)->text, "cbuffer tbuffer")) {
    buffer(parser, node);
  } else if (sees_operator(parser) ||
             (sees_word(parser, 0) && wr_hlsl_token_is(wr_hlsl_peek(parser, 1), "("))) {
    function(parser, node);
  } else {
    wr_hlsl_add_separated(parser, node, variable, ";");
    bool is_typedef = wr_hlsl_find_child(wr_hlsl_child(node, WR_HLSL_PREFIX), "typedef");
    for (size_t i = WR_HLSL_CONTENTS; is_typedef && i < node->children.count; i++)
      note_type_name(parser, wr_hlsl_child(node, i)->text);
  }
  return wr_hlsl_close(parser, node);
}
