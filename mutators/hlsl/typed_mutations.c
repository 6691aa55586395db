// Mutations that go by the checker's types, and borrow the generator for new code.
#include <ctype.h>

#include "mutators/hlsl/mutation.h"

// Not every compiler has constants for 64-bit integers, or agrees on the type of a bit field.
static bool is_plain_data(const wr_hlsl_type *type) {
  enum { MOST_SLOTS = 64 };
  if (!type || !type->slot_count || type->slot_count > MOST_SLOTS ||
      wr_hlsl_type_has_bit_field(type))
    return false;
  for (uint32_t slot = 0; slot < type->slot_count; slot++) {
    wr_hlsl_scalar scalar = wr_hlsl_type_scalar_at(type, slot);
    if (scalar == WR_HLSL_HANDLE || scalar == WR_HLSL_INT64 || scalar == WR_HLSL_UINT64)
      return false;
  }
  const wr_hlsl_type *element = wr_hlsl_type_without_arrays(type);
  WR_FOREACH(member, &element->members)
    if (!is_plain_data((*member)->type)) return false;
  return !element->name || *element->name;
}

static void offer_variable(wr_hlsl_builder *builder, wr_strings *seen,
                           const wr_hlsl_node *variable) {
  if (wr_strings_contain(*seen, variable->text)) return;
  WR_PUSH(builder->arena, seen, variable->text);
  bool has_value = wr_hlsl_is_present(wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE)) ||
                   variable->flags & (WR_HLSL_IS_IN | WR_HLSL_IS_IN_BUFFER);
  if (!has_value || variable->problem || !is_plain_data(variable->type)) return;
  bool is_counter = variable->parent->parent->kind == WR_HLSL_LOOP;
  wr_hlsl_add_variable(builder, (wr_hlsl_term){variable->text, variable->type},
                       !is_counter && !(variable->flags & WR_HLSL_IS_READ_ONLY),
                       !(variable->flags & WR_HLSL_IS_STATIC));
}

static void offer_declared(wr_hlsl_builder *builder, wr_strings *seen, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_VARIABLE) offer_variable(builder, seen, node);
  if (node->kind != WR_HLSL_DECLARATION && node->kind != WR_HLSL_BUFFER &&
      node->kind != WR_HLSL_LIST)
    return;
  WR_FOREACH(child, &node->children) offer_declared(builder, seen, *child);
}

// Gives the builder the variables that are visible at the node, and have had a value.
static void enter_scope(wr_hlsl_builder *builder, const wr_hlsl_node *node) {
  wr_strings seen = {0};
  for (; node->parent; node = node->parent) {
    if (node->kind == WR_HLSL_VARIABLE) WR_PUSH(builder->arena, &seen, node->text);
    for (size_t i = wr_hlsl_position(node); i--;)
      offer_declared(builder, &seen, wr_hlsl_child(node->parent, i));
  }
  builder->in_branch = true;
}

static bool is_in_body(const wr_hlsl_node *node) { return wr_hlsl_enclosing(node, WR_HLSL_BLOCK); }

static bool is_number(const wr_hlsl_node *node) {
  return wr_hlsl_is_expression(node) && node->kind != WR_HLSL_INITIALIZER &&
         is_plain_data(node->type) && wr_hlsl_type_is_numeric(node->type) && is_in_body(node);
}

// One that nothing needs to be constant, in range or assignable.
static bool is_whole_value(const wr_hlsl_node *node) {
  const wr_hlsl_node *user = node->parent;
  if (!is_number(node)) return false;
  if (user->kind == WR_HLSL_VARIABLE)
    return !(user->flags & (WR_HLSL_IS_STATIC | WR_HLSL_IS_READ_ONLY));
  return user->kind == WR_HLSL_IF || user->kind == WR_HLSL_JUMP ||
         (user->kind == WR_HLSL_ASSIGNMENT && !user->text[1] && node == wr_hlsl_child(user, 1));
}

static bool is_operand(const wr_hlsl_node *node) {
  if (!is_number(node)) return false;
  const wr_hlsl_node *user = node->parent;
  bool is_argument = user->kind == WR_HLSL_CALL && !wr_hlsl_has_effects(user);
  return is_argument || user->kind == WR_HLSL_BINARY || user->kind == WR_HLSL_UNARY ||
         user->kind == WR_HLSL_CAST || user->kind == WR_HLSL_CONDITIONAL;
}

static void regenerate(wr_hlsl_mutation *mutation, const wr_hlsl_node *node) {
  if (!node) return;
  enter_scope(&mutation->builder, node);
  wr_hlsl_replace(mutation, node, wr_hlsl_expression(&mutation->builder, node->type, 2));
}

static void regenerate_value(wr_hlsl_mutation *mutation) {
  regenerate(mutation, wr_hlsl_pick_node(mutation, is_whole_value));
}

static void regenerate_operand(wr_hlsl_mutation *mutation) {
  regenerate(mutation, wr_hlsl_pick_node(mutation, is_operand));
}

// The old value is the only variable that the new one can use.
static void extend_value(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_whole_value);
  if (!node || wr_hlsl_has_effects(node)) return;
  const char *old = WR_TEXT(builder, "(%s)", wr_hlsl_text_of(mutation, node));
  wr_hlsl_add_variable(builder, (wr_hlsl_term){old, node->type}, false, true);
  wr_hlsl_replace(mutation, node, wr_hlsl_expression(builder, node->type, 1));
}

static bool is_in_block(const wr_hlsl_node *node) {
  return node->parent && node->parent->kind == WR_HLSL_BLOCK &&
         node->parent->parent->kind != WR_HLSL_SWITCH && node->kind != WR_HLSL_DIRECTIVE;
}

static void insert_statement(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_in_block);
  if (!node) return;
  enter_scope(builder, node);
  for (uint32_t count = 1 + WR_BELOW(builder, 2); count; count--)
    wr_hlsl_emit_statement(builder, 1);
  wr_hlsl_insert(mutation, node->first, wr_text_string(&builder->code));
}

static bool is_action(const wr_hlsl_node *node) {
  return is_in_block(node) && node->kind == WR_HLSL_STATEMENT;
}

static void drop_statement(wr_hlsl_mutation *mutation) {
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_action);
  if (node) wr_hlsl_replace(mutation, node, "");
}

static void wrap_statement(wr_hlsl_mutation *mutation) {
  static const char *const patterns[] = {"if (#) { @ }", "do { @ } while (false);", "@\n@",
                                         "[unroll] for (int $ = 0; $ < 2; $++) { @ }",
                                         "switch (# ? 1 : 0) { case 0: break; default: @ break; }"};
  wr_hlsl_builder *builder = &mutation->builder;
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_action);
  if (!node) return;
  enter_scope(builder, node);
  const char *counter = wr_hlsl_fresh_name(builder, 'i');
  wr_text text = {.arena = builder->arena};
  const char *pattern = WR_RANDOM_PICK(builder->random, patterns);
  for (const char *next = wr_hlsl_fill(builder, pattern, wr_hlsl_scalar_type(WR_HLSL_BOOL), 1);
       *next; next++) {
    if (*next == '@' || *next == '$')
      wr_text_append(&text, *next == '$' ? counter : wr_hlsl_text_of(mutation, node));
    else
      wr_text_append_span(&text, next, 1);
  }
  wr_hlsl_replace(mutation, node, wr_text_string(&text));
}

static bool is_operator(const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_BINARY && node->operand_type;
}

static void swap_operator(wr_hlsl_mutation *mutation) {
  static const char *const families[] = {"== != < > <= >=", "&& ||", "+ - * / %",
                                         "& | ^ << >> + *"};
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_operator);
  if (!node) return;
  size_t family = 0;
  while (!wr_hlsl_word_in(node->text, families[family])) family++;
  uint32_t token = wr_hlsl_child(node, 0)->end;
  wr_hlsl_replace_tokens(mutation, token, token + 1,
                         wr_hlsl_pick_word(&mutation->builder, families[family]));
}

static bool is_intrinsic_call(const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_CALL && node->intrinsic && node->operand_type;
}

static void swap_intrinsic(wr_hlsl_mutation *mutation) {
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_intrinsic_call);
  size_t start = WR_BELOW(&mutation->builder, wr_hlsl_intrinsic_count);
  for (size_t i = 0; node && i < wr_hlsl_intrinsic_count; i++) {
    const wr_hlsl_intrinsic *other = &wr_hlsl_intrinsics[(start + i) % wr_hlsl_intrinsic_count];
    if (other == node->intrinsic || wr_hlsl_lacks(&mutation->builder, other->name) ||
        other->resources || other->role != node->intrinsic->role ||
        strcmp(other->signature, node->intrinsic->signature) ||
        !(other->scalars >> node->operand_type->scalar & 1))
      continue;
    wr_hlsl_replace_tokens(mutation, node->first, node->first + 1, other->name);
    return;
  }
}

static bool is_numeric_type_name(const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_TYPE && node->type && wr_hlsl_type_is_numeric(node->type);
}

// Implicit conversions make the rest fit again.
static void change_scalar(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_numeric_type_name);
  if (!node) return;
  const wr_hlsl_type *type =
      wr_hlsl_type_with_scalar(builder->arena, node->type, wr_hlsl_pick_scalar(builder));
  if (wr_hlsl_allows(builder, type)) wr_hlsl_replace(mutation, node, wr_hlsl_spell(builder, type));
}

static bool is_digits(const wr_hlsl_node *node) {
  return node->kind == WR_HLSL_LITERAL && isdigit((unsigned char)*node->text) && is_number(node);
}

static void change_literal(wr_hlsl_mutation *mutation) {
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_digits);
  if (node) wr_hlsl_replace(mutation, node, wr_hlsl_constant(&mutation->builder, node->type));
}

const wr_hlsl_mutator wr_hlsl_typed_mutators[] = {
    {regenerate_value, 10, true},
    {extend_value, 14, true},
    {insert_statement, 16, true},
    {drop_statement, 4, true},
    {wrap_statement, 5, true},
    {regenerate_operand, 8},
    {swap_operator, 6},
    {swap_intrinsic, 6},
    {change_scalar, 5},
    {change_literal, 4},
    {0},
};
