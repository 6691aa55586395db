// Passes over expressions, types and names.
#include <ctype.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/hlsl/constants.h"
#include "reducer/tree/cutter.h"

static bool is_value(const wr_hlsl_node *node) {
  if (!wr_hlsl_is_expression(node)) return false;
  const wr_hlsl_node *user = node->parent;
  while (wr_hlsl_is_expression(user)) user = user->parent;
  return user->kind != WR_HLSL_ATTRIBUTE && user->kind != WR_HLSL_ANNOTATION;
}

static bool is_written(const wr_hlsl_node *node) {
  const wr_hlsl_node *user = node->parent;
  if (node != wr_hlsl_child(user, 0)) return false;
  if (user->kind == WR_HLSL_ASSIGNMENT || user->kind == WR_HLSL_STEP) return true;
  return wr_hlsl_is_access(user) && is_written(user);
}

static bool needs_no_parentheses(const wr_hlsl_node *place, const wr_hlsl_node *value) {
  const wr_hlsl_node *user = place->parent;
  if (value->kind == WR_HLSL_BINARY && *value->text == ',') return false;
  bool is_on_the_right = user->kind == WR_HLSL_ASSIGNMENT || user->kind == WR_HLSL_INDEX;
  return !wr_hlsl_is_expression(user) || user->kind == WR_HLSL_CALL ||
         user->kind == WR_HLSL_GROUP || (is_on_the_right && place != wr_hlsl_child(user, 0));
}

static const char *text_in_place(const wr_tree_cutter *cutter, const wr_hlsl_node *place,
                                 const wr_hlsl_node *value) {
  return (needs_no_parentheses(place, value) ? wr_hlsl_print_node : wr_hlsl_print_operand)(
      cutter->arena, cutter->tree, value);
}

// Where the type is all that is discarded, any operand will do.
static bool could_replace(const wr_tree_cutter *cutter, const wr_hlsl_node *operand,
                          const wr_hlsl_node *node) {
  const wr_hlsl_type *from = operand->type, *to = node->type;
  if (!wr_hlsl_is_expression(operand) || (from && from->resource)) return false;
  if (!from || !to || node->parent->kind == WR_HLSL_STATEMENT) return true;
  if (wr_tree_is_hlsl(cutter)) return wr_hlsl_type_converts(from, to, false);
  if (!wr_hlsl_type_is_numeric(from) || !wr_hlsl_type_is_numeric(to))
    return wr_hlsl_types_equal(from, to);
  // An operator or a constructor may take another shape.
  return (from->slot_count == to->slot_count && from->scalar <= to->scalar) ||
         node->parent->kind == WR_HLSL_BINARY || node->parent->kind == WR_HLSL_LIST;
}

// GLSL converts little by itself, so an operand may need a constructor to stand for its user.
static const char *converted(const wr_tree_cutter *cutter, const wr_hlsl_node *operand,
                             const wr_hlsl_node *node) {
  const wr_hlsl_type *from = operand->type, *to = node->type;
  if (cutter->tree->dialect != WR_DIALECT_GLSL || !wr_hlsl_is_expression(operand) || !from || !to ||
      !wr_hlsl_type_is_numeric(from) || !wr_hlsl_type_is_numeric(to) ||
      (from->slot_count > 1 && from->slot_count < to->slot_count) ||
      operand->end - operand->first + strlen("T()") >= node->end - node->first)
    return NULL;
  return wr_arena_format(cutter->arena, "%s(%s)", wr_tree_type_name(cutter, to),
                         wr_hlsl_print_node(cutter->arena, cutter->tree, operand));
}

static bool hoist_among(wr_tree_cutter *cutter, const wr_hlsl_node *node,
                        const wr_hlsl_node *list) {
  WR_FOREACH(each, &list->children) {
    const wr_hlsl_node *operand = *each;
    bool fits = could_replace(cutter, operand, node);
    if (operand->kind == WR_HLSL_LIST || (operand->kind == WR_HLSL_GROUP && !fits)) {
      if (hoist_among(cutter, node, operand)) return true;
      continue;
    }
    if (operand->kind == WR_HLSL_LITERAL) continue;
    const char *text = fits ? NULL : converted(cutter, operand, node);
    if ((fits || text) && wr_tree_take_place(cutter, node, operand->first - node->first))
      return wr_tree_cut_node(
          cutter, node,
          fits ? text_in_place(cutter, node, wr_hlsl_without_parentheses(operand)) : text);
  }
  return false;
}

bool wr_tree_hoist_operand(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (!is_value(node)) return false;
  if (node->kind == WR_HLSL_GROUP) {
    const char *bare = text_in_place(cutter, node, wr_hlsl_child(node, 0));
    return wr_hlsl_lex_fragment(cutter->arena, bare).count < node->end - node->first &&
           wr_tree_take_place(cutter, node, 0) && wr_tree_cut_node(cutter, node, bare);
  }
  if (node->kind == WR_HLSL_ASSIGNMENT && node->text[1] &&
      wr_tree_take_place(cutter, node, UINT32_MAX)) {
    uint32_t token = wr_hlsl_child(node, 0)->end;
    return wr_tree_cut_tokens(cutter, (wr_hlsl_edit){token, token + 1, "="});
  }
  return !is_written(node) && hoist_among(cutter, node, node);
}

// Of the node's own type, so that no conversion appears that could show another bug.
static const char *constant_like(const wr_tree_cutter *cutter, const wr_hlsl_type *type,
                                 int value) {
  const char *suffix = !type                                   ? ""
                       : wr_hlsl_scalar_is_float(type->scalar) ? ".0"
                       : type->scalar == WR_HLSL_UINT          ? "u"
                                                               : "";
  const char *number = wr_arena_format(cutter->arena, "%d%s", value, suffix);
  bool is_glsl = cutter->tree->dialect == WR_DIALECT_GLSL;
  if (is_glsl && type && type->shape == WR_HLSL_SHAPE_SCALAR && type->scalar == WR_HLSL_BOOL)
    return value ? "true" : "false";
  if (!type || type->shape == WR_HLSL_SHAPE_SCALAR) return number;
  if (!wr_tree_is_hlsl(cutter) && !wr_hlsl_type_is_numeric(type)) return NULL;
  if (is_glsl)
    return wr_arena_format(cutter->arena, "%s(%d)", wr_tree_type_name(cutter, type), value);
  if (!wr_hlsl_type_is_numeric(type) && type->shape != WR_HLSL_SHAPE_STRUCT) return NULL;
  const char *name = wr_tree_type_name(cutter, type);
  if (type->shape != WR_HLSL_SHAPE_MATRIX)
    return wr_arena_format(cutter->arena, "(%s)%s", name, number);
  // A cast to a matrix is work that the compiler could get wrong, and the bug would become that.
  wr_strings elements = {0};
  while (elements.count < type->rows * type->columns) WR_PUSH(cutter->arena, &elements, number);
  return wr_arena_format(cutter->arena, "%s(%s)", name,
                         wr_strings_join(cutter->arena, elements, ", "));
}

bool wr_tree_use_constant(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (!is_value(node) || is_written(node) || node->kind == WR_HLSL_LITERAL ||
      node->parent->kind == WR_HLSL_STATEMENT)
    return false;
  bool is_list = node->kind == WR_HLSL_INITIALIZER;
  if (is_list && node->parent->kind != WR_HLSL_VARIABLE) return false;
  const wr_hlsl_type *type = is_list ? node->parent->type : node->type;
  bool is_object = node == wr_hlsl_child(node->parent, 0) &&
                   (node->parent->kind == WR_HLSL_MEMBER || node->parent->kind == WR_HLSL_INDEX);
  static const int values[] = {1, 0, 2};
  for (size_t i = 0; i < WR_COUNT_OF(values) - !wr_hlsl_is_constant(node); i++) {
    int value = values[i];
    const char *text = constant_like(cutter, type, value);
    if (text && is_object) text = wr_arena_format(cutter->arena, "(%s)", text);
    if (!text || wr_hlsl_lex_fragment(cutter->arena, text).count > node->end - node->first)
      return false;
    if (wr_tree_take_place(cutter, node, (uint64_t)value))
      return wr_tree_cut_node(cutter, node, text);
  }
  return false;
}

// Code that only supplies an unusual value, or a shape, would pass for a part of the bug.
bool wr_tree_use_number(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  static const char *const numbers[WR_HLSL_HANDLE + 1] = {
      [WR_HLSL_BOOL] = "true false",
      [WR_HLSL_INT] = "1 5 -3",
      [WR_HLSL_UINT] = "1 1u 5u 4294967295u",
      [WR_HLSL_FLOAT] = "1.0 5.25 -0.75",
  };
  if (!is_value(node) || is_written(node) || !node->type || node->kind == WR_HLSL_INITIALIZER ||
      node->parent->kind == WR_HLSL_STATEMENT || !wr_hlsl_type_is_numeric(node->type) ||
      !numbers[node->type->scalar])
    return false;
  wr_strings choices = wr_string_split(cutter->arena, numbers[node->type->scalar], " ");
  int64_t value;
  if (wr_hlsl_fold_integer(node, &value))
    WR_INSERT_AT(cutter->arena, &choices, 1, wr_arena_format(cutter->arena, "%d", (int)value));
  for (size_t i = 0; i < (cutter->witness ? choices.count : 1); i++)
    if (wr_tree_take_place(cutter, node, i))
      return wr_tree_cut_node(cutter, node, choices.items[i]);
  return false;
}

// Where a constant would be folded away. Only a bug that needs no result survives it.
bool wr_tree_use_variable(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  enum { TOKENS_ADDED = 4 };
  if (cutter->witness || !is_value(node) || is_written(node) || node->kind == WR_HLSL_INITIALIZER ||
      !node->type || !wr_hlsl_type_is_numeric(node->type) ||
      node->end - node->first <= TOKENS_ADDED || !wr_hlsl_enclosing(node, WR_HLSL_BLOCK) ||
      !wr_tree_take_place(cutter, node, 0))
    return false;
  const char *name = wr_arena_format(cutter->arena, "any%u", node->first);
  const char *type = wr_tree_type_name(cutter, node->type);
  wr_tree_put_before(cutter, node, wr_arena_format(cutter->arena, "%s %s;", type, name));
  return wr_tree_cut_node(cutter, node, name);
}

bool wr_tree_inline_variable(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_DECLARATION || node->children.count != WR_HLSL_CONTENTS + 1 ||
      (node->parent->kind != WR_HLSL_BLOCK && node->parent->parent))
    return false;
  const wr_hlsl_node *variable = wr_hlsl_child(node, WR_HLSL_CONTENTS), *use = NULL;
  const wr_hlsl_node *value = wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE);
  if (!wr_hlsl_is_present(value) || value->kind == WR_HLSL_INITIALIZER) return false;
  WR_FOREACH(name, &cutter->tree->nodes) {
    if ((*name)->kind != WR_HLSL_NAME || (*name)->declaration != variable) continue;
    if (use || is_written(*name)) return false;
    use = *name;
  }
  if (use && !wr_tree_take_place(cutter, node, 0)) return false;
  if (!use && (!node->parent->parent || !wr_tree_take_place(cutter, node, 1))) return false;
  const char *text = use ? text_in_place(cutter, use, value)
                         : wr_hlsl_print_node(cutter->arena, cutter->tree, value);
  if (use) wr_tree_cut_node(cutter, use, text);
  return wr_tree_cut_node(cutter, node, use ? "" : wr_arena_format(cutter->arena, "%s;", text));
}

bool wr_tree_simplify_type(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  const wr_hlsl_type *type = node->type;
  if (node->kind != WR_HLSL_TYPE || !type || !type->slot_count || type->resource) return false;
  const wr_hlsl_type *simpler[] = {wr_hlsl_scalar_type(WR_HLSL_INT),
                                   wr_hlsl_scalar_type(wr_hlsl_type_scalar_at(type, 0))};
  for (size_t i = 0; i < WR_COUNT_OF(simpler); i++) {
    if (!wr_hlsl_types_equal(simpler[i], type) && wr_tree_take_place(cutter, node, i))
      return wr_tree_cut_node(cutter, node, wr_tree_type_name(cutter, simpler[i]));
  }
  return false;
}

static bool picks_from(const wr_hlsl_node *node, const wr_hlsl_node *variable) {
  return (node->kind == WR_HLSL_MEMBER || node->kind == WR_HLSL_INDEX) && node->type &&
         wr_hlsl_child(node, 0)->kind == WR_HLSL_NAME &&
         wr_hlsl_child(node, 0)->declaration == variable;
}

// A variable of which only a part is used becomes that part: `int4 v; v.w` becomes `int v; v`.
bool wr_tree_narrow_variable(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_VARIABLE || !node->type || node->type->resource) return false;
  wr_hlsl_nodes parts = {0};
  WR_FOREACH(each, &cutter->tree->nodes)
    if (picks_from(*each, node)) WR_PUSH(cutter->arena, &parts, *each);
  if (!parts.count || !wr_tree_take_place(cutter, node, 0)) return false;
  const wr_hlsl_type *type = parts.items[0]->type;
  const wr_hlsl_node *value = wr_hlsl_child(node, WR_HLSL_INITIAL_VALUE),
                     *sizes = wr_hlsl_child(node, WR_HLSL_SIZES);
  WR_FOREACH(part, &parts) wr_tree_cut_node(cutter, *part, node->text);
  if (value->kind == WR_HLSL_INITIALIZER && value->children.count)
    wr_tree_cut_node(cutter, value,
                     wr_hlsl_print_node(cutter->arena, cutter->tree, wr_hlsl_child(value, 0)));
  if (sizes->children.count)
    return wr_tree_cut_tokens(cutter,
                              (wr_hlsl_edit){sizes->first, wr_hlsl_child(sizes, 0)->end + 1, ""});
  return wr_tree_cut_node(cutter, wr_hlsl_child(node->parent, WR_HLSL_BASE_TYPE),
                          wr_tree_type_name(cutter, type));
}

// Neighbouring arguments of a constructor become one constant vector.
bool wr_tree_merge_arguments(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (node->kind != WR_HLSL_CONSTRUCTOR || !node->type || !wr_hlsl_type_is_numeric(node->type))
    return false;
  wr_hlsl_nodes arguments = wr_hlsl_arguments(node);
  for (size_t first = 0; first < arguments.count; first++) {
    size_t end = first;
    uint32_t count = 0;
    while (end < arguments.count && arguments.items[end]->type &&
           count + arguments.items[end]->type->slot_count <= 4)
      count += arguments.items[end++]->type->slot_count;
    if (end < first + 2 || !count || !wr_tree_take_place(cutter, node, first)) continue;
    const char *text =
        constant_like(cutter, wr_hlsl_vector_type(cutter->arena, node->type->scalar, count), 1);
    return wr_tree_cut_tokens(
        cutter, (wr_hlsl_edit){arguments.items[first]->first, arguments.items[end - 1]->end, text});
  }
  return false;
}

bool wr_tree_shorten_name(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  bool names_something = node->kind == WR_HLSL_VARIABLE || node->kind == WR_HLSL_STRUCT ||
                         node->kind == WR_HLSL_FUNCTION || node->kind == WR_HLSL_BUFFER;
  const wr_hlsl_node nowhere = {0};
  if (!names_something || strlen(node->text) < 2 || wr_tree_is_entry_point(cutter, node) ||
      !wr_tree_is_mentioned_outside(cutter, node->text, &nowhere))
    return false;
  // The first letter if it is free, as a reminder of what the name was.
  char name[2] = {(char)(isalpha((unsigned char)*node->text) ? *node->text : 'a')};
  for (char next = 'a'; wr_tree_is_mentioned_outside(cutter, name, &nowhere); next++) {
    if (next > 'z') return false;
    *name = next;
  }
  if (!wr_chooser_take_keyed(cutter->attempt->chooser, wr_hash_string(node->text))) return false;
  for (uint32_t i = 0; i < cutter->tree->tokens.count; i++)
    if (wr_hlsl_token_is(&cutter->tree->tokens.items[i], node->text))
      wr_tree_cut_tokens(cutter, (wr_hlsl_edit){i, i + 1, wr_arena_string(cutter->arena, name)});
  return false;
}
