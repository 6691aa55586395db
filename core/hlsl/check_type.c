// Types as they are written: names, array sizes, template arguments and structs.
#include "core/base/text.h"
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"

// A struct's members are searched one by one, at every use.
enum { MEMBER_LIMIT = 4096 };
enum { UNBOUNDED_RESOURCES = 256 };

const wr_hlsl_type *wr_hlsl_check_sizes(wr_hlsl_checker *checker, const wr_hlsl_type *element,
                                        const wr_hlsl_node *sizes, size_t first) {
  for (size_t i = sizes->children.count; element && i-- > first;) {
    wr_hlsl_node *size = wr_hlsl_child(sizes, i);
    int64_t length;
    if (!wr_hlsl_is_present(size) || !wr_hlsl_check_expression(checker, size) ||
        !wr_hlsl_fold_integer(size, &length))
      return NULL;
    element = wr_hlsl_array_type(checker->arena, element, length);
  }
  return element;
}

static bool apply_dimensions(wr_hlsl_checker *checker, wr_hlsl_node *node, wr_hlsl_type *type) {
  int64_t sizes[2] = {1, 1};
  size_t count = type->shape == WR_HLSL_SHAPE_MATRIX ? 2 : 1;
  if (node->children.count != count + 1 || !wr_hlsl_word_in(node->text, "vector matrix"))
    return false;
  for (size_t i = 0; i < count; i++) {
    wr_hlsl_node *size = wr_hlsl_child(node, i + 1);
    if (!wr_hlsl_check_expression(checker, size) || !wr_hlsl_fold_integer(size, &sizes[i]) ||
        sizes[i] < 1 || sizes[i] > 4)
      return false;
  }
  type->rows = count == 2 ? (uint32_t)sizes[0] : 1;
  type->columns = (uint32_t)sizes[count - 1];
  type->slot_count = type->rows * type->columns;
  return true;
}

static bool apply_template(wr_hlsl_checker *checker, wr_hlsl_node *node, wr_hlsl_type *type) {
  wr_hlsl_node *first = wr_hlsl_child(node, 0);
  if (first->kind != WR_HLSL_TYPE || !wr_hlsl_check_type(checker, first)) return false;
  if (!type->resource) {
    type->scalar = first->type->scalar;
    return first->type->shape == WR_HLSL_SHAPE_SCALAR && apply_dimensions(checker, node, type);
  }
  type->element = first->type;
  bool has_texels =
      type->resource->class == WR_HLSL_TYPED_BUFFER || type->resource->class == WR_HLSL_TEXTURE;
  return first->type->slot_count && !wr_hlsl_type_has_resource(first->type) &&
         (!has_texels || first->type->shape <= WR_HLSL_SHAPE_VECTOR);
}

static uint32_t qualifier_flags(const wr_hlsl_checker *checker, const wr_hlsl_node *variable) {
  static const struct {
    const char *qualifier;
    uint32_t flags;
  } meanings[] = {
      {"static", WR_HLSL_IS_STATIC},
      {"groupshared", WR_HLSL_IS_STATIC | WR_HLSL_IS_SHARED},
      {"const", WR_HLSL_IS_READ_ONLY},
      {"in", WR_HLSL_IS_IN},
      {"out", WR_HLSL_IS_OUT},
      {"inout", WR_HLSL_IS_IN | WR_HLSL_IS_OUT},
      {"row_major", WR_HLSL_IS_ROW_MAJOR},
      {"typedef", WR_HLSL_IS_TYPEDEF},
      {"vk::constant_id", WR_HLSL_IS_STATIC},
  };
  uint32_t flags = 0;
  for (size_t i = 0; i < WR_COUNT_OF(meanings); i++)
    if (wr_hlsl_prefix_item(variable, meanings[i].qualifier)) flags |= meanings[i].flags;
  if (checker->is_row_major && !wr_hlsl_prefix_item(variable, "column_major"))
    flags |= WR_HLSL_IS_ROW_MAJOR;
  return flags;
}

void wr_hlsl_check_variable_type(wr_hlsl_checker *checker, wr_hlsl_node *variable,
                                 uint32_t initial_slots) {
  const wr_hlsl_node *base = wr_hlsl_child(variable->parent, WR_HLSL_BASE_TYPE);
  const wr_hlsl_node *sizes = wr_hlsl_child(variable, WR_HLSL_SIZES);
  bool is_unsized = sizes->children.count && !wr_hlsl_is_present(wr_hlsl_child(sizes, 0));
  variable->flags = qualifier_flags(checker, variable);
  variable->problem = base->problem;
  const wr_hlsl_type *type = wr_hlsl_check_sizes(checker, base->type, sizes, is_unsized);
  if (type && is_unsized && !initial_slots && !variable->parent->parent->parent &&
      !(variable->flags & WR_HLSL_IS_STATIC) && wr_hlsl_type_without_arrays(type)->resource) {
    variable->flags |= WR_HLSL_IS_UNBOUNDED;
    initial_slots = UNBOUNDED_RESOURCES;
  }
  if (type && type->slot_count && is_unsized)
    type = wr_hlsl_array_type(checker->arena, type, initial_slots / type->slot_count);
  variable->type = type;
  if (!type || !type->slot_count)
    wr_hlsl_object(checker, variable, "the size of %s", variable->text);
}

// `uint a : N` would read as a semantic, so the width must be a number.
static bool check_bit_field(wr_hlsl_checker *checker, wr_hlsl_node *member) {
  const wr_hlsl_node *annotations = wr_hlsl_annotations(member);
  if (!annotations->children.count) return true;
  const wr_hlsl_node *annotation = wr_hlsl_child(annotations, 0);
  if (*annotation->text) {
    const wr_hlsl_node *named = wr_hlsl_look_up(checker, annotation->text);
    return !named || !(named->flags & WR_HLSL_IS_FOLDED);
  }
  wr_hlsl_node *size = wr_hlsl_child(annotation, 0);
  int64_t width;
  if (!wr_hlsl_check_expression(checker, size) || !wr_hlsl_fold_integer(size, &width) ||
      width < 1 || width > 32 ||
      !wr_hlsl_word_in(wr_hlsl_type_name(checker->arena, member->type), "int uint"))
    return false;
  member->bit_width = (uint8_t)width;
  return true;
}

bool wr_hlsl_check_members(wr_hlsl_checker *checker, wr_hlsl_node *list, wr_hlsl_nodes *members) {
  bool understood = true;
  WR_FOREACH(each, &list->children) {
    wr_hlsl_node *declaration = *each;
    if (declaration->kind != WR_HLSL_DECLARATION) {
      understood &= declaration->kind == WR_HLSL_FUNCTION || declaration->kind == WR_HLSL_EMPTY;
      continue;
    }
    wr_hlsl_check_type(checker, wr_hlsl_child(declaration, WR_HLSL_BASE_TYPE));
    for (size_t i = WR_HLSL_CONTENTS; i < declaration->children.count; i++) {
      wr_hlsl_node *member = wr_hlsl_child(declaration, i);
      wr_hlsl_check_variable_type(checker, member, 0);
      understood &= member->type && !(member->flags & (WR_HLSL_IS_STATIC | WR_HLSL_IS_TYPEDEF)) &&
                    check_bit_field(checker, member);
      WR_PUSH(checker->arena, members, member);
    }
  }
  return understood;
}

static const wr_hlsl_type *check_struct(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  wr_hlsl_nodes members = {0};
  bool understood = wr_hlsl_check_members(checker, node, &members);
  if (members.count > MEMBER_LIMIT)
    wr_hlsl_object(checker, node, "a struct of more than %d members", MEMBER_LIMIT);
  else if (understood)
    node->type =
        wr_hlsl_struct_type(checker->arena, checker->instance_depth ? "" : node->text, members);
  node->flags = WR_HLSL_IS_TYPEDEF;
  wr_hlsl_bind(checker, node);
  if (node->type && !checker->function) wr_hlsl_check_methods(checker, node);
  return node->type ? node->type : wr_hlsl_object(checker, node, "the struct %s", node->text);
}

const wr_hlsl_type *wr_hlsl_check_type(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_STRUCT) return check_struct(checker, node);
  const wr_hlsl_token *token = &checker->program->tree->tokens.items[node->first];
  if (node->first && wr_hlsl_token_is(token - 1, "unsigned") &&
      wr_string_starts_with(node->text, "int"))
    node->text = wr_arena_format(checker->arena, "u%s", node->text);
  wr_hlsl_node *named = wr_hlsl_look_up(checker, node->text);
  if (named && named->type && named->flags & WR_HLSL_IS_TYPEDEF && !node->children.count) {
    node->declaration = named;
    return node->type = named->type;
  }
  if (node->children.count && wr_hlsl_find_template(checker, node->text)) {
    named = wr_hlsl_instantiate(checker, node->text, node->children, (wr_hlsl_nodes){0});
    if (named && named->kind == WR_HLSL_STRUCT && named->type) return node->type = named->type;
  }
  wr_hlsl_type *type = WR_NEW(checker->arena, wr_hlsl_type);
  if (!wr_hlsl_type_from_name(node->text, type) ||
      (node->children.count && !apply_template(checker, node, type))) {
    if (named && named->kind == WR_HLSL_STRUCT) node->problem = named->problem;
    return wr_hlsl_object(checker, node, "the type %s", node->text);
  }
  return node->type = type;
}
