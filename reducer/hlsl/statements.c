// Passes over declarations and statements.
#include "core/base/text.h"
#include "reducer/hlsl/cutter.h"

static const char *text_of(const wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  return wr_hlsl_print_node(cutter->arena, cutter->tree, node);
}

// Its name is also that of its overloads.
static bool is_never_called(const wr_hlsl_cutter *cutter, const wr_hlsl_node *function) {
  WR_FOREACH(each, &cutter->tree->nodes)
    if ((*each)->problem || ((*each)->declaration == function && *each != function)) return false;
  return !wr_hlsl_is_entry_point(cutter, function);
}

static bool declares_something_used(const wr_hlsl_cutter *cutter, const wr_hlsl_node *node,
                                    const wr_hlsl_node *item) {
  bool names_something = node->kind == WR_HLSL_VARIABLE || node->kind == WR_HLSL_STRUCT ||
                         node->kind == WR_HLSL_FUNCTION;
  if (node->kind == WR_HLSL_FUNCTION && is_never_called(cutter, node)) return false;
  if (names_something)
    return wr_hlsl_is_entry_point(cutter, node) ||
           (*node->text && wr_hlsl_is_mentioned_outside(cutter, node->text, item));
  if (node->kind != WR_HLSL_DECLARATION && node->kind != WR_HLSL_BUFFER &&
      node->kind != WR_HLSL_LIST)
    return false;
  WR_FOREACH(child, &node->children)
    if (declares_something_used(cutter, *child, item)) return true;
  return false;
}

static bool is_in_sequence(const wr_hlsl_node *node) {
  const wr_hlsl_node *parent = node->parent;
  if (!parent || node->first == node->end) return false;
  if (parent->kind == WR_HLSL_BLOCK || !parent->parent) return true;
  if (parent->kind == WR_HLSL_STRUCT) return parent->children.count > 1;
  return parent->parent->kind == WR_HLSL_BUFFER &&
         parent == wr_hlsl_child(parent->parent, WR_HLSL_CONTENTS);
}

static bool is_final_return(const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_JUMP && wr_hlsl_is_present(wr_hlsl_child(node, 0)) &&
         node->parent->parent->kind == WR_HLSL_FUNCTION && node->end + 1 == node->parent->end;
}

// A name that is still used is not offered, so a run of places mostly gives a valid program. Other
// scopes may use the same name; the passes over lines see to those.
bool wr_hlsl_drop_item(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  bool is_declarator =
      node->kind == WR_HLSL_VARIABLE && node->parent->children.count > WR_HLSL_CONTENTS + 1;
  if (!is_declarator && (!is_in_sequence(node) || is_final_return(node))) return false;
  if (declares_something_used(cutter, node, node) || !wr_hlsl_take_place(cutter, node, 0))
    return false;
  return is_declarator ? wr_hlsl_cut_tokens(cutter, wr_hlsl_removing_item(cutter->tree, node))
                       : wr_hlsl_cut_node(cutter, node, "");
}

static const char *without_braces(const wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  wr_hlsl_node inside = *node;
  inside.first += node->kind == WR_HLSL_BLOCK;
  inside.end -= node->kind == WR_HLSL_BLOCK;
  return text_of(cutter, &inside);
}

static const char *cases_in_order(const wr_hlsl_cutter *cutter, const wr_hlsl_node *block) {
  wr_text text = {.arena = cutter->arena};
  WR_FOREACH(item, &block->children)
    if ((*item)->kind != WR_HLSL_LABEL && !wr_hlsl_text_is(*item, "break"))
      wr_text_format(&text, "%s\n", text_of(cutter, *item));
  return wr_text_string(&text);
}

// What can stand for a compound statement, by the place of the child that it is made from.
static const char *stand_in(const wr_hlsl_cutter *cutter, const wr_hlsl_node *node, size_t place) {
  const wr_hlsl_node *child = wr_hlsl_child(node, place);
  if (child->kind == WR_HLSL_LIST || !wr_hlsl_is_present(child)) return NULL;
  if (wr_hlsl_is_expression(child))
    return wr_arena_format(cutter->arena, "%s;", text_of(cutter, child));
  if (node->kind == WR_HLSL_SWITCH) return cases_in_order(cutter, child);
  if (node->kind != WR_HLSL_LOOP || place != WR_HLSL_LOOP_BODY) return text_of(cutter, child);
  return wr_arena_format(cutter->arena, "%s\n%s",
                         text_of(cutter, wr_hlsl_child(node, WR_HLSL_LOOP_START)),
                         without_braces(cutter, child));
}

bool wr_hlsl_unwrap_statement(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_BLOCK && wr_hlsl_is_statement(node) &&
      (node->parent->kind == WR_HLSL_BLOCK || node->children.count == 1))
    return wr_hlsl_take_place(cutter, node, 0) &&
           wr_hlsl_cut_node(cutter, node, without_braces(cutter, node));
  if (node->kind < WR_HLSL_ATTRIBUTED || node->kind > WR_HLSL_SWITCH) return false;
  for (size_t place = node->children.count; place--;) {
    const char *text = stand_in(cutter, node, place);
    if (text && wr_hlsl_take_place(cutter, node, place))
      return wr_hlsl_cut_node(cutter, node, text);
  }
  if (node->kind != WR_HLSL_IF || !wr_hlsl_is_present(wr_hlsl_child(node, 2))) return false;
  return wr_hlsl_take_place(cutter, node, node->children.count) &&
         wr_hlsl_cut_tokens(cutter, (wr_hlsl_edit){wr_hlsl_child(node, 1)->end, node->end, ""});
}

static bool isolate_among(wr_hlsl_cutter *cutter, const wr_hlsl_node *statement,
                          const wr_hlsl_node *node) {
  WR_FOREACH(child, &node->children)
    if (isolate_among(cutter, statement, *child)) return true;
  if (!wr_hlsl_is_expression(node) || !node->children.count || node->kind == WR_HLSL_GROUP ||
      node->kind == WR_HLSL_INITIALIZER || node->parent == statement ||
      !wr_hlsl_take_place(cutter, node, 0))
    return false;
  return wr_hlsl_cut_node(cutter, statement,
                          wr_arena_format(cutter->arena, "%s;", text_of(cutter, node)));
}

// A part from any depth takes the place of its whole statement, so that it loses its consumers.
bool wr_hlsl_isolate_expression(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  return !cutter->witness &&
         (node->kind == WR_HLSL_STATEMENT || node->kind == WR_HLSL_DECLARATION) &&
         wr_hlsl_is_statement(node) && isolate_among(cutter, node, node);
}

// The body of a function that is called once goes before the statement with the call.
bool wr_hlsl_inline_call(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  const wr_hlsl_node *function = node->kind == WR_HLSL_CALL ? node->declaration : NULL;
  if (!function || function->declaration != function || !wr_hlsl_enclosing(node, WR_HLSL_BLOCK) ||
      node->children.count != wr_hlsl_parameter_count(function) ||
      !wr_hlsl_take_place(cutter, node, 0))
    return false;
  wr_text before = {.arena = cutter->arena};
  for (size_t i = 0; i < node->children.count; i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    wr_hlsl_node declarator = {.first = wr_hlsl_child(parameter->parent, WR_HLSL_BASE_TYPE)->first,
                               .end = wr_hlsl_child(parameter, WR_HLSL_SIZES)->end};
    wr_text_format(&before, "%s = %s;\n", text_of(cutter, &declarator),
                   text_of(cutter, wr_hlsl_child(node, i)));
  }
  const char *result = "";
  WR_FOREACH(item, &wr_hlsl_child(function, WR_HLSL_BODY)->children) {
    if (is_final_return(*item))
      result = wr_hlsl_print_operand(cutter->arena, cutter->tree, wr_hlsl_child(*item, 0));
    else
      wr_text_format(&before, "%s\n", text_of(cutter, *item));
  }
  wr_hlsl_put_before(cutter, node, wr_text_string(&before));
  wr_hlsl_cut_node(cutter, function, "");
  return wr_hlsl_cut_node(cutter, node, result);
}

static void drop_arguments(wr_hlsl_cutter *cutter, const wr_hlsl_node *function, size_t place) {
  WR_FOREACH(call, &cutter->tree->nodes)
    if ((*call)->kind == WR_HLSL_CALL && (*call)->declaration == function &&
        place < (*call)->children.count)
      wr_hlsl_cut_tokens(cutter, wr_hlsl_removing_item(cutter->tree, wr_hlsl_child(*call, place)));
}

static bool drop_result(wr_hlsl_cutter *cutter, const wr_hlsl_node *function) {
  WR_FOREACH(each, &cutter->tree->nodes) {
    const wr_hlsl_node *jump = *each;
    if (jump->kind == WR_HLSL_JUMP && wr_hlsl_is_present(wr_hlsl_child(jump, 0)) &&
        wr_hlsl_enclosing(jump, WR_HLSL_FUNCTION) == function)
      wr_hlsl_cut_tokens(cutter, (wr_hlsl_edit){jump->first, jump->first + 1, ""});
  }
  wr_hlsl_cut_node(cutter, wr_hlsl_child(function, WR_HLSL_SUFFIX), "");
  return wr_hlsl_cut_node(cutter, wr_hlsl_child(function, WR_HLSL_BASE_TYPE), "void");
}

// One of each function at a time, because the commas of neighbours overlap.
bool wr_hlsl_drop_parameter(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_FUNCTION) return false;
  for (size_t place = wr_hlsl_parameter_count(node); place--;) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(node, place);
    const wr_hlsl_node *body = wr_hlsl_child(node, WR_HLSL_BODY);
    bool is_used = false;
    for (uint32_t i = body->first; i < body->end; i++)
      is_used |= wr_hlsl_token_is(&cutter->tree->tokens.items[i], parameter->text);
    if (is_used || !wr_hlsl_take_place(cutter, parameter, 0)) continue;
    drop_arguments(cutter, node, place);
    return wr_hlsl_cut_tokens(cutter, wr_hlsl_removing_item(cutter->tree, parameter->parent));
  }
  return node->type && node->type->slot_count && wr_hlsl_take_place(cutter, node, 1) &&
         drop_result(cutter, node);
}

// Attributes, qualifiers, semantics, registers and initialisers.
bool wr_hlsl_drop_decoration(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  bool is_initial_value = wr_hlsl_is_expression(node) && node->parent->kind == WR_HLSL_VARIABLE;
  bool is_decoration = node->kind >= WR_HLSL_QUALIFIER && node->kind <= WR_HLSL_ANNOTATION;
  // Without it, a static would be zero, and a compiler that forgets so shows another bug.
  if (is_initial_value && node->parent->flags & WR_HLSL_IS_STATIC) return false;
  return (is_initial_value || is_decoration) && wr_hlsl_take_place(cutter, node, 0) &&
         wr_hlsl_cut_tokens(cutter, (wr_hlsl_edit){node->first - is_initial_value, node->end, ""});
}

// `register` says the same as a vk::binding without a set, in fewer tokens.
bool wr_hlsl_use_register(wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_VARIABLE || !node->type || !node->type->resource) return false;
  const wr_hlsl_node *binding = wr_hlsl_prefix_item(node, "vk::binding");
  if (!binding || binding->children.count != 1 || !wr_hlsl_take_place(cutter, node, 0))
    return false;
  wr_hlsl_cut_node(cutter, binding, "");
  return wr_hlsl_cut_node(cutter, node,
                          wr_arena_format(cutter->arena, "%s : register(%c%s)", node->text,
                                          wr_hlsl_register_class(node->type->resource),
                                          text_of(cutter, wr_hlsl_child(binding, 0))));
}
