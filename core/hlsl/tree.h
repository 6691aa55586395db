// The syntax tree. Every node stands for a run of tokens, so nothing in a file is lost, and a
// change is an edit of such a run (printer.h). The checker adds the types.
#pragma once

#include "core/hlsl/lexer.h"

// The languages that the parser reads. Only HLSL can be checked and evaluated.
typedef enum { WR_DIALECT_HLSL, WR_DIALECT_GLSL, WR_DIALECT_OPENCL } wr_dialect;

// Beside each kind: its `text` in quotes, and its children. An absent child is an EMPTY node.
typedef enum {
  WR_HLSL_EMPTY,
  WR_HLSL_OPAQUE,     // Balanced tokens that the parser does not understand.
  WR_HLSL_DIRECTIVE,  // "#pragma ..."
  WR_HLSL_LIST,       // items...
  WR_HLSL_QUALIFIER,  // "static"
  WR_HLSL_ATTRIBUTE,  // "vk::binding" or "layout": arguments...
  WR_HLSL_ANNOTATION, // What follows a colon. "SV_Target", "register": arguments..., or "": width
  WR_HLSL_TYPE,       // "Buffer": template arguments..., or in GLSL a list of array sizes
  WR_HLSL_TEMPLATE,   // "template", in a prefix: a TYPE or a NAME for each parameter

  WR_HLSL_STRUCT,      // "name", also of a GLSL interface block: members...
  WR_HLSL_BUFFER,      // "name" of a cbuffer: prefix, type, members, annotations
  WR_HLSL_DECLARATION, // prefix, type, variables...
  WR_HLSL_VARIABLE,    // "name": array sizes, annotations, initialiser
  WR_HLSL_FUNCTION,    // "name": prefix, type, parameters (declarations), annotations, body

  WR_HLSL_BLOCK,      // statements...
  WR_HLSL_STATEMENT,  // expression, which may be absent
  WR_HLSL_ATTRIBUTED, // attributes, statement
  WR_HLSL_IF,         // condition, statement, statement
  WR_HLSL_LOOP,       // "for", "while" or "do": start, condition, step, statement
  WR_HLSL_SWITCH,     // selector, block
  WR_HLSL_LABEL,      // "case" or "default": value
  WR_HLSL_JUMP,       // "break", "continue", "discard" or "return": value

  WR_HLSL_LITERAL,     // "1.5f"
  WR_HLSL_NAME,        // "x"
  WR_HLSL_GROUP,       // expression in parentheses
  WR_HLSL_UNARY,       // "-": operand
  WR_HLSL_STEP,        // "++" or "--", on either side: operand
  WR_HLSL_BINARY,      // "+" or ",": left, right
  WR_HLSL_ASSIGNMENT,  // "+=": target, value
  WR_HLSL_CONDITIONAL, // condition, value, value
  WR_HLSL_CAST,        // type, array sizes, operand
  WR_HLSL_CONSTRUCTOR, // type, arguments. `f<int>(x)` is one too, with a `declaration`.
  WR_HLSL_CALL,        // "name": arguments...
  WR_HLSL_METHOD,      // "name": object, template argument, arguments
  WR_HLSL_MEMBER,      // "name", which may be a swizzle: object
  WR_HLSL_INDEX,       // object, index
  WR_HLSL_INITIALIZER, // values in braces...
} wr_hlsl_kind;

// The places of children.
enum { WR_HLSL_PREFIX, WR_HLSL_BASE_TYPE, WR_HLSL_CONTENTS, WR_HLSL_SUFFIX, WR_HLSL_BODY };
enum { WR_HLSL_SIZES, WR_HLSL_ANNOTATIONS, WR_HLSL_INITIAL_VALUE };
enum { WR_HLSL_LOOP_START, WR_HLSL_LOOP_CONDITION, WR_HLSL_LOOP_STEP, WR_HLSL_LOOP_BODY };

// Sets of variables, a bit each. Variables may share a bit, so two sets may only seem to meet.
typedef struct {
  uint64_t globals, locals;
} wr_hlsl_variable_set;

typedef struct wr_hlsl_node wr_hlsl_node;
typedef WR_VECTOR(wr_hlsl_node *) wr_hlsl_nodes;

struct wr_hlsl_node {
  wr_hlsl_kind kind;
  uint32_t first, end; // Its tokens are those from `first` up to, but without, `end`.
  uint32_t height;
  const char *text; // Never NULL.
  wr_hlsl_nodes children;
  wr_hlsl_node *parent;

  // The rest is the checker's.
  const char *problem;                     // Why the checker cannot vouch for this node, or NULL.
  const struct wr_hlsl_type *type;         // NULL when it is not known.
  const struct wr_hlsl_type *operand_type; // What an operator or intrinsic converts operands to.
  wr_hlsl_node *declaration; // The variable of a name; the function of a call or operator.
  const struct wr_hlsl_intrinsic *intrinsic;
  uint32_t slot;        // Where a variable lies in its storage, or a member in its struct.
  uint32_t flags;       // A variable's wr_hlsl_flag bits.
  int32_t folded_value; // Of a variable that is an integer constant.
  uint8_t bit_width;    // Of a bit field.
  wr_hlsl_variable_set reads, writes;
  bool depends_on_order; // Its operands have effects on each other.
};

typedef struct {
  wr_hlsl_tokens tokens;
  wr_hlsl_node *root;  // A list of declarations.
  wr_hlsl_nodes nodes; // All of them, each before its children.
  wr_dialect dialect;
  unsigned version; // The year of HLSL that it states, or 0. The checker reads it.
} wr_hlsl_tree;

static inline wr_hlsl_node *wr_hlsl_child(const wr_hlsl_node *node, size_t index) {
  return node->children.items[index];
}
static inline bool wr_hlsl_is_present(const wr_hlsl_node *node) {
  return node->kind != WR_HLSL_EMPTY;
}
static inline bool wr_hlsl_is_expression(const wr_hlsl_node *node) {
  return node->kind >= WR_HLSL_LITERAL;
}
// Whether it designates its first child, or a part of it.
static inline bool wr_hlsl_is_access(const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_GROUP || node->kind == WR_HLSL_MEMBER || node->kind == WR_HLSL_INDEX;
}
static inline bool wr_hlsl_text_is(const wr_hlsl_node *node, const char *text) {
  return node->text[0] == text[0] && !strcmp(node->text, text);
}

// The child with this text, in any case, or NULL.
wr_hlsl_node *wr_hlsl_find_child(const wr_hlsl_node *list, const char *text);
// The nearest node of that kind above, or NULL.
wr_hlsl_node *wr_hlsl_enclosing(const wr_hlsl_node *node, wr_hlsl_kind kind);
const wr_hlsl_node *wr_hlsl_without_parentheses(const wr_hlsl_node *node);
// The list of what follows the colons of a variable, function or cbuffer.
const wr_hlsl_node *wr_hlsl_annotations(const wr_hlsl_node *declared);
// Of a checked expression: whether it calls a function, method or intrinsic, in any syntax.
static inline bool wr_hlsl_is_call(const wr_hlsl_node *node) {
  return node->intrinsic || (node->declaration && node->declaration->kind == WR_HLSL_FUNCTION);
}
// Of a call: whether its first child is the object of a method or of an overloaded operator.
static inline bool wr_hlsl_has_object(const wr_hlsl_node *call) {
  return call->kind != WR_HLSL_CALL && call->kind != WR_HLSL_CONSTRUCTOR;
}
// The arguments of a call or constructor, without the object.
wr_hlsl_nodes wr_hlsl_arguments(const wr_hlsl_node *call);
size_t wr_hlsl_parameter_count(const wr_hlsl_node *function);
// A parameter's variable.
wr_hlsl_node *wr_hlsl_parameter(const wr_hlsl_node *function, size_t index);
// The node's place among its parent's children.
size_t wr_hlsl_position(const wr_hlsl_node *node);
// Whether it is a statement or a declaration that stands where any statement may.
bool wr_hlsl_is_statement(const wr_hlsl_node *node);
