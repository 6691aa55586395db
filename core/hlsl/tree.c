#include "core/hlsl/tree.h"

#include <strings.h>

wr_hlsl_node *wr_hlsl_find_child(const wr_hlsl_node *list, const char *text) {
  WR_FOREACH(child, &list->children)
    if (!strcasecmp((*child)->text, text)) return *child;
  return NULL;
}

wr_hlsl_node *wr_hlsl_enclosing(const wr_hlsl_node *node, wr_hlsl_kind kind) {
  wr_hlsl_node *above = node->parent;
  while (above && above->kind != kind) above = above->parent;
  return above;
}

const wr_hlsl_node *wr_hlsl_without_parentheses(const wr_hlsl_node *node) {
  while (node->kind == WR_HLSL_GROUP) node = wr_hlsl_child(node, 0);
  return node;
}

const wr_hlsl_node *wr_hlsl_annotations(const wr_hlsl_node *declared) {
  bool is_variable = declared->kind == WR_HLSL_VARIABLE;
  return wr_hlsl_child(declared, is_variable ? WR_HLSL_ANNOTATIONS : WR_HLSL_SUFFIX);
}

wr_hlsl_nodes wr_hlsl_arguments(const wr_hlsl_node *call) {
  if (call->kind == WR_HLSL_CALL) return call->children;
  if (call->kind == WR_HLSL_UNARY || call->kind == WR_HLSL_BINARY)
    return (wr_hlsl_nodes){call->children.items + 1, call->children.count - 1, 0};
  return wr_hlsl_child(call, call->children.count - 1)->children;
}

size_t wr_hlsl_parameter_count(const wr_hlsl_node *function) {
  return wr_hlsl_child(function, WR_HLSL_CONTENTS)->children.count;
}

wr_hlsl_node *wr_hlsl_parameter(const wr_hlsl_node *function, size_t index) {
  const wr_hlsl_node *parameters = wr_hlsl_child(function, WR_HLSL_CONTENTS);
  return wr_hlsl_child(wr_hlsl_child(parameters, index), WR_HLSL_CONTENTS);
}

size_t wr_hlsl_position(const wr_hlsl_node *node) {
  size_t position = 0;
  while (wr_hlsl_child(node->parent, position) != node) position++;
  return position;
}

bool wr_hlsl_is_statement(const wr_hlsl_node *node) {
  const wr_hlsl_node *parent = node->parent;
  if (!parent || !wr_hlsl_is_present(node)) return false;
  switch (parent->kind) {
  case WR_HLSL_BLOCK: return true;
  case WR_HLSL_IF: return node != wr_hlsl_child(parent, 0);
  case WR_HLSL_LOOP: return node == wr_hlsl_child(parent, WR_HLSL_LOOP_BODY);
  default: return false;
  }
}
