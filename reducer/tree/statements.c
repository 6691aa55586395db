// Passes over declarations and statements.
#include "core/base/text.h"
#include "reducer/tree/cutter.h"

static const char *text_of(const wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  return wr_hlsl_print_node(cutter->arena, cutter->tree, node);
}

// Its name is also that of its overloads.
static bool is_never_called(const wr_tree_cutter *cutter, const wr_hlsl_node *function) {
  WR_FOREACH(each, &cutter->tree->nodes)
    if ((*each)->problem || ((*each)->declaration == function && *each != function)) return false;
  return !wr_tree_is_entry_point(cutter, function);
}

// Without a name of its own, its members are the names in scope.
static bool is_open_block(const wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_STRUCT && cutter->tree->dialect == WR_DIALECT_GLSL &&
         !wr_hlsl_token_is(&cutter->tree->tokens.items[node->first], "struct") &&
         node->parent->children.count == WR_HLSL_CONTENTS;
}

static bool declares_something_used(const wr_tree_cutter *cutter, const wr_hlsl_node *node,
                                    const wr_hlsl_node *item) {
  bool names_something = node->kind == WR_HLSL_VARIABLE || node->kind == WR_HLSL_STRUCT ||
                         node->kind == WR_HLSL_FUNCTION;
  if (node->kind == WR_HLSL_FUNCTION && is_never_called(cutter, node)) return false;
  if (names_something && (wr_tree_is_entry_point(cutter, node) ||
                          (*node->text && wr_tree_is_mentioned_outside(cutter, node->text, item))))
    return true;
  if (node->kind != WR_HLSL_DECLARATION && node->kind != WR_HLSL_BUFFER &&
      node->kind != WR_HLSL_LIST && !is_open_block(cutter, node))
    return false;
  WR_FOREACH(child, &node->children)
    if (declares_something_used(cutter, *child, item)) return true;
  return false;
}

static bool is_in_sequence(const wr_hlsl_node *node) {
  const wr_hlsl_node *parent = node->parent;
  if (!parent || node->first == node->end || wr_string_starts_with(node->text, "#version"))
    return false;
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
bool wr_tree_drop_item(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  bool is_declarator =
      node->kind == WR_HLSL_VARIABLE && node->parent->children.count > WR_HLSL_CONTENTS + 1;
  if (!is_declarator && (!is_in_sequence(node) || is_final_return(node))) return false;
  if (declares_something_used(cutter, node, node) || !wr_tree_take_place(cutter, node, 0))
    return false;
  return is_declarator ? wr_tree_cut_tokens(cutter, wr_hlsl_removing_item(cutter->tree, node))
                       : wr_tree_cut_node(cutter, node, "");
}

static const char *without_braces(const wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  wr_hlsl_node inside = *node;
  inside.first += node->kind == WR_HLSL_BLOCK;
  inside.end -= node->kind == WR_HLSL_BLOCK;
  return text_of(cutter, &inside);
}

static const char *cases_in_order(const wr_tree_cutter *cutter, const wr_hlsl_node *block) {
  wr_text text = {.arena = cutter->arena};
  WR_FOREACH(item, &block->children)
    if ((*item)->kind != WR_HLSL_LABEL && !wr_hlsl_text_is(*item, "break"))
      wr_text_format(&text, "%s\n", text_of(cutter, *item));
  return wr_text_string(&text);
}

// What can stand for a compound statement, by the place of the child that it is made from.
static const char *stand_in(const wr_tree_cutter *cutter, const wr_hlsl_node *node, size_t place) {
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

bool wr_tree_unwrap_statement(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_BLOCK && wr_hlsl_is_statement(node) &&
      (node->parent->kind == WR_HLSL_BLOCK || node->children.count == 1))
    return wr_tree_take_place(cutter, node, 0) &&
           wr_tree_cut_node(cutter, node, without_braces(cutter, node));
  if (node->kind < WR_HLSL_ATTRIBUTED || node->kind > WR_HLSL_SWITCH) return false;
  for (size_t place = node->children.count; place--;) {
    const char *text = stand_in(cutter, node, place);
    if (text && wr_tree_take_place(cutter, node, place))
      return wr_tree_cut_node(cutter, node, text);
  }
  if (node->kind != WR_HLSL_IF || !wr_hlsl_is_present(wr_hlsl_child(node, 2))) return false;
  return wr_tree_take_place(cutter, node, node->children.count) &&
         wr_tree_cut_tokens(cutter, (wr_hlsl_edit){wr_hlsl_child(node, 1)->end, node->end, ""});
}

static bool isolate_among(wr_tree_cutter *cutter, const wr_hlsl_node *statement,
                          const wr_hlsl_node *node) {
  WR_FOREACH(child, &node->children)
    if (isolate_among(cutter, statement, *child)) return true;
  if (!wr_hlsl_is_expression(node) || !node->children.count || node->kind == WR_HLSL_GROUP ||
      node->kind == WR_HLSL_INITIALIZER || node->parent == statement ||
      !wr_tree_take_place(cutter, node, 0))
    return false;
  return wr_tree_cut_node(cutter, statement,
                          wr_arena_format(cutter->arena, "%s;", text_of(cutter, node)));
}

// A part from any depth takes the place of its whole statement, so that it loses its consumers.
bool wr_tree_isolate_expression(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  return !cutter->witness &&
         (node->kind == WR_HLSL_STATEMENT || node->kind == WR_HLSL_DECLARATION) &&
         wr_hlsl_is_statement(node) && isolate_among(cutter, node, node);
}

// Its type and name, without its qualifiers.
static const char *declarator_of(const wr_tree_cutter *cutter, const wr_hlsl_node *parameter) {
  return text_of(
      cutter, &(wr_hlsl_node){.first = wr_hlsl_child(parameter->parent, WR_HLSL_BASE_TYPE)->first,
                              .end = wr_hlsl_child(parameter, WR_HLSL_SIZES)->end});
}

// The body of a function that is called once goes before the statement with the call.
bool wr_tree_inline_call(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  const wr_hlsl_node *function = node->kind == WR_HLSL_CALL ? node->declaration : NULL;
  if (!function || function->declaration != function || !wr_hlsl_enclosing(node, WR_HLSL_BLOCK) ||
      node->children.count != wr_hlsl_parameter_count(function) ||
      !wr_tree_take_place(cutter, node, 0))
    return false;
  wr_text before = {.arena = cutter->arena};
  for (size_t i = 0; i < node->children.count; i++)
    wr_text_format(&before, "%s = %s;\n", declarator_of(cutter, wr_hlsl_parameter(function, i)),
                   text_of(cutter, wr_hlsl_child(node, i)));
  const char *result = "";
  WR_FOREACH(item, &wr_hlsl_child(function, WR_HLSL_BODY)->children) {
    if (is_final_return(*item))
      result = wr_hlsl_print_operand(cutter->arena, cutter->tree, wr_hlsl_child(*item, 0));
    else
      wr_text_format(&before, "%s\n", text_of(cutter, *item));
  }
  wr_tree_put_before(cutter, node, wr_text_string(&before));
  wr_tree_cut_node(cutter, function, "");
  return wr_tree_cut_node(cutter, node, result);
}

// An instance has a parameter's number as a literal, and its type under the parameter's name.
static void spell_arguments(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_TYPE && node->declaration && node->declaration->kind == WR_HLSL_TYPE)
    wr_tree_cut_node(cutter, node, wr_tree_type_name(cutter, node->type));
  else if (node->kind == WR_HLSL_LITERAL &&
           !wr_hlsl_token_is(&cutter->tree->tokens.items[node->first], node->text))
    wr_tree_cut_node(cutter, node, node->text);
  WR_FOREACH(child, &node->children) spell_arguments(cutter, *child);
}

// A function template becomes the plain function that its first call uses.
bool wr_tree_specialize_template(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  const wr_hlsl_node *head =
      node->kind == WR_HLSL_FUNCTION ? wr_hlsl_prefix_item(node, "template") : NULL;
  if (!head) return false;
  wr_hlsl_nodes calls = {0};
  WR_FOREACH(each, &cutter->tree->nodes)
    if (wr_hlsl_is_expression(*each) && (*each)->declaration &&
        (*each)->declaration->first == node->first)
      WR_PUSH(cutter->arena, &calls, *each);
  if (!calls.count || !wr_tree_take_place(cutter, node, 0)) return false;
  spell_arguments(cutter, calls.items[0]->declaration);
  WR_FOREACH(call, &calls)
    if ((*call)->kind == WR_HLSL_CONSTRUCTOR)
      wr_tree_cut_node(cutter, wr_hlsl_child(*call, 0), node->text);
  return wr_tree_cut_node(cutter, head, "");
}

// The body of a function takes the place of the entry point's, with its parameters as variables.
bool wr_tree_promote_function(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_FUNCTION || node->declaration != node) return false;
  const wr_hlsl_node *entry = NULL;
  WR_FOREACH(each, &cutter->tree->root->children)
    if (wr_tree_is_entry_point(cutter, *each)) entry = *each;
  if (!entry || entry == node || !wr_tree_take_place(cutter, node, 0)) return false;
  wr_text body = {.arena = cutter->arena};
  for (size_t i = 0; i < wr_hlsl_parameter_count(node); i++)
    wr_text_format(&body, "%s;\n", declarator_of(cutter, wr_hlsl_parameter(node, i)));
  WR_FOREACH(item, &wr_hlsl_child(node, WR_HLSL_BODY)->children) {
    bool is_result = is_final_return(*item);
    wr_text_format(&body, "%s%s\n", text_of(cutter, is_result ? wr_hlsl_child(*item, 0) : *item),
                   is_result ? ";" : "");
  }
  wr_tree_cut_node(cutter, wr_hlsl_child(entry, WR_HLSL_BODY),
                   wr_arena_format(cutter->arena, "{\n%s}", wr_text_string(&body)));
  return wr_tree_cut_node(cutter, node, "");
}

static void drop_arguments(wr_tree_cutter *cutter, const wr_hlsl_node *function, size_t place) {
  WR_FOREACH(call, &cutter->tree->nodes)
    if ((*call)->kind == WR_HLSL_CALL && (*call)->declaration == function &&
        place < (*call)->children.count)
      wr_tree_cut_tokens(cutter, wr_hlsl_removing_item(cutter->tree, wr_hlsl_child(*call, place)));
}

static bool drop_result(wr_tree_cutter *cutter, const wr_hlsl_node *function) {
  WR_FOREACH(each, &cutter->tree->nodes) {
    const wr_hlsl_node *jump = *each;
    if (jump->kind == WR_HLSL_JUMP && wr_hlsl_is_present(wr_hlsl_child(jump, 0)) &&
        wr_hlsl_enclosing(jump, WR_HLSL_FUNCTION) == function)
      wr_tree_cut_tokens(cutter, (wr_hlsl_edit){jump->first, jump->first + 1, ""});
  }
  wr_tree_cut_node(cutter, wr_hlsl_child(function, WR_HLSL_SUFFIX), "");
  return wr_tree_cut_node(cutter, wr_hlsl_child(function, WR_HLSL_BASE_TYPE), "void");
}

// One of each function at a time, because the commas of neighbours overlap.
bool wr_tree_drop_parameter(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_FUNCTION) return false;
  for (size_t place = wr_hlsl_parameter_count(node); place--;) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(node, place);
    const wr_hlsl_node *body = wr_hlsl_child(node, WR_HLSL_BODY);
    bool is_used = false;
    for (uint32_t i = body->first; i < body->end; i++)
      is_used |= wr_hlsl_token_is(&cutter->tree->tokens.items[i], parameter->text);
    if (is_used || !wr_tree_take_place(cutter, parameter, 0)) continue;
    drop_arguments(cutter, node, place);
    return wr_tree_cut_tokens(cutter, wr_hlsl_removing_item(cutter->tree, parameter->parent));
  }
  return !wr_hlsl_text_is(wr_hlsl_child(node, WR_HLSL_BASE_TYPE), "void") &&
         (node->type || !wr_tree_is_hlsl(cutter)) && wr_tree_take_place(cutter, node, 1) &&
         drop_result(cutter, node);
}

// Attributes, qualifiers, semantics, registers and initialisers.
bool wr_tree_drop_decoration(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  bool is_initial_value = wr_hlsl_is_expression(node) && node->parent->kind == WR_HLSL_VARIABLE;
  bool is_decoration = node->kind >= WR_HLSL_QUALIFIER && node->kind <= WR_HLSL_ANNOTATION;
  // Without it, a static would be zero, and a compiler that forgets so shows another bug.
  if (is_initial_value && node->parent->flags & WR_HLSL_IS_STATIC) return false;
  return (is_initial_value || is_decoration) && wr_tree_take_place(cutter, node, 0) &&
         wr_tree_cut_tokens(cutter, (wr_hlsl_edit){node->first - is_initial_value, node->end, ""});
}

bool wr_tree_drop_layout_item(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_ATTRIBUTE || !wr_hlsl_text_is(node, "layout")) return false;
  // One of each list at a time, because the commas of neighbours overlap.
  for (size_t i = node->children.count; node->children.count > 1 && i--;) {
    if (wr_tree_take_place(cutter, wr_hlsl_child(node, i), 0))
      return wr_tree_cut_tokens(cutter,
                                wr_hlsl_removing_item(cutter->tree, wr_hlsl_child(node, i)));
  }
  return false;
}

// `register` says the same as a vk::binding without a set, in fewer tokens.
bool wr_tree_use_register(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_VARIABLE || !node->type || !node->type->resource) return false;
  const wr_hlsl_node *binding = wr_hlsl_prefix_item(node, "vk::binding");
  if (!binding || binding->children.count != 1 || !wr_tree_take_place(cutter, node, 0))
    return false;
  wr_tree_cut_node(cutter, binding, "");
  return wr_tree_cut_node(cutter, node,
                          wr_arena_format(cutter->arena, "%s : register(%c%s)", node->text,
                                          wr_hlsl_register_class(node->type->resource),
                                          text_of(cutter, wr_hlsl_child(binding, 0))));
}
