// The types of operators, conversions and accesses.
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"

#define MISFIT(checker, node) \
  wr_hlsl_object(checker, node, "operands that do not fit%s%s", *(node)->text ? " " : "", \
                 (node)->text)

static const wr_hlsl_type *type_at(const wr_hlsl_node *node, size_t index) {
  return wr_hlsl_child(node, index)->type;
}

// A literal without a suffix only decides between integers and floats.
wr_hlsl_scalar wr_hlsl_common_scalar(wr_hlsl_nodes operands) {
  wr_hlsl_scalar typed = WR_HLSL_BOOL, bare = WR_HLSL_BOOL;
  WR_FOREACH(operand, &operands) {
    wr_hlsl_scalar *highest = wr_hlsl_bare_literal(*operand) ? &bare : &typed;
    *highest = WR_MAX(*highest, (*operand)->type->scalar);
  }
  bool adapts = typed != WR_HLSL_BOOL && (wr_hlsl_scalar_is_float(typed) || bare != WR_HLSL_FLOAT);
  return adapts ? typed : WR_MAX(typed, bare);
}

static const wr_hlsl_type *type_of_literal(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  wr_hlsl_literal literal;
  if (wr_hlsl_literal_read(node->text, &literal)) return wr_hlsl_scalar_type(literal.scalar);
  return wr_hlsl_object(checker, node, "the literal %s", node->text);
}

static const wr_hlsl_type *type_of_name(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  if (checker->initializing && wr_hlsl_text_is(node, checker->initializing))
    return wr_hlsl_object(checker, node, "%s in its own initialiser", node->text);
  wr_hlsl_node *variable = wr_hlsl_look_up(checker, node->text);
  if (!variable || variable->kind != WR_HLSL_VARIABLE || variable->flags & WR_HLSL_IS_TYPEDEF ||
      // A template's copy is checked later than it is written.
      (variable->first > node->first &&
       variable->flags & (WR_HLSL_IS_STATIC | WR_HLSL_IS_IN_BUFFER)))
    return wr_hlsl_object(checker, node, "the name %s", node->text);
  node->declaration = variable;
  node->problem = variable->problem;
  return variable->problem ? NULL : variable->type;
}

static const wr_hlsl_type *type_of_group(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  (void)checker;
  return type_at(node, 0);
}

static const wr_hlsl_type *type_of_unary(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type = type_at(node, 0);
  if (type->shape == WR_HLSL_SHAPE_STRUCT) return wr_hlsl_type_of_overload(checker, node);
  if (!wr_hlsl_type_is_numeric(type) ||
      (*node->text == '~' && wr_hlsl_scalar_is_float(type->scalar)))
    return MISFIT(checker, node);
  wr_hlsl_scalar promoted = type->scalar == WR_HLSL_BOOL ? WR_HLSL_INT : type->scalar;
  return wr_hlsl_type_with_scalar(checker->arena, type,
                                  *node->text == '!' ? WR_HLSL_BOOL : promoted);
}

static const wr_hlsl_type *type_of_step(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type = type_at(node, 0);
  bool fits = wr_hlsl_type_is_numeric(type) && type->scalar != WR_HLSL_BOOL &&
              wr_hlsl_is_assignable(wr_hlsl_child(node, 0));
  return fits ? type : MISFIT(checker, node);
}

// The type in which a binary or compound assignment operator computes.
static const wr_hlsl_type *operand_type(wr_hlsl_checker *checker, const wr_hlsl_node *node) {
  const wr_hlsl_type *shape =
      wr_hlsl_common_shape(checker->arena, type_at(node, 0), type_at(node, 1));
  if (!shape) return NULL;
  if (wr_hlsl_word_in(node->text, "&& ||"))
    return wr_hlsl_type_with_scalar(checker->arena, shape, WR_HLSL_BOOL);
  wr_hlsl_scalar scalar = wr_hlsl_common_scalar(node->children);
  bool is_shift = wr_hlsl_word_in(node->text, "<< >> <<= >>=");
  if ((is_shift || strchr("&|^", *node->text)) && wr_hlsl_scalar_is_float(scalar)) return NULL;
  if (is_shift) scalar = type_at(node, 0)->scalar;
  // A count that is cut to the value's width could seem to be in range.
  if (is_shift &&
      wr_hlsl_scalar_width(type_at(node, 1)->scalar) > WR_MAX(wr_hlsl_scalar_width(scalar), 32U))
    return NULL;
  return wr_hlsl_type_with_scalar(checker->arena, shape,
                                  scalar == WR_HLSL_BOOL ? WR_HLSL_INT : scalar);
}

static const wr_hlsl_type *type_of_binary(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  if (*node->text == ',') return type_at(node, 1);
  if (type_at(node, 0)->shape == WR_HLSL_SHAPE_STRUCT)
    return wr_hlsl_type_of_overload(checker, node);
  node->operand_type = operand_type(checker, node);
  if (!node->operand_type) return MISFIT(checker, node);
  if (!wr_hlsl_word_in(node->text, "== != < > <= >=")) return node->operand_type;
  return wr_hlsl_type_with_scalar(checker->arena, node->operand_type, WR_HLSL_BOOL);
}

static const wr_hlsl_type *type_of_assignment(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *target = type_at(node, 0);
  node->operand_type = node->text[1] ? operand_type(checker, node) : type_at(node, 1);
  bool fits = node->operand_type && wr_hlsl_type_converts(node->operand_type, target, false) &&
              wr_hlsl_is_assignable(wr_hlsl_child(node, 0));
  return fits ? target : MISFIT(checker, node);
}

static const wr_hlsl_type *type_of_conditional(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *test = type_at(node, 0), *type = type_at(node, 1);
  if (!wr_hlsl_type_is_numeric(test)) return MISFIT(checker, node);
  if (!wr_hlsl_type_is_numeric(type)) {
    bool fits = test->slot_count == 1 && wr_hlsl_types_equal(type, type_at(node, 2));
    node->operand_type = wr_hlsl_scalar_type(WR_HLSL_BOOL);
    return fits && type->slot_count ? type : MISFIT(checker, node);
  }
  type = wr_hlsl_common_shape(checker->arena, type, type_at(node, 2));
  if (type) type = wr_hlsl_common_shape(checker->arena, type, test);
  if (!type) return MISFIT(checker, node);
  node->operand_type =
      wr_hlsl_type_with_scalar(checker->arena, test->slot_count == 1 ? test : type, WR_HLSL_BOOL);
  wr_hlsl_nodes arms = {node->children.items + 1, 2, 0};
  return wr_hlsl_type_with_scalar(checker->arena, type, wr_hlsl_common_scalar(arms));
}

static const wr_hlsl_type *type_of_cast(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type =
      wr_hlsl_check_sizes(checker, type_at(node, 0), wr_hlsl_child(node, 1), 0);
  const wr_hlsl_type *from = type_at(node, 2);
  if (!type || !wr_hlsl_type_converts(from, type, true)) return MISFIT(checker, node);
  // It is open whether a cast sees each field, or the word that they share.
  if ((wr_hlsl_type_has_bit_field(type) || wr_hlsl_type_has_bit_field(from)) &&
      !wr_hlsl_types_equal(from, type) && !wr_hlsl_text_is(wr_hlsl_child(node, 2), "0"))
    return wr_hlsl_object(checker, node, "a cast of bit fields");
  return type;
}

static uint64_t count_slots(wr_hlsl_nodes values) {
  uint64_t count = 0;
  WR_FOREACH(value, &values) {
    if (!(*value)->type->slot_count || wr_hlsl_type_has_resource((*value)->type)) return 0;
    count += (*value)->type->slot_count;
  }
  return count;
}

// With one scalar it is a cast.
static const wr_hlsl_type *type_of_constructor(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type = type_at(node, 0);
  if (!type) return wr_hlsl_type_of_call(checker, node);
  uint64_t count = count_slots(wr_hlsl_arguments(node));
  bool fits = wr_hlsl_type_is_numeric(type) && (count == type->slot_count || count == 1);
  return fits ? type : MISFIT(checker, node);
}

// Only its number of slots means anything: the variable says what each one is.
static const wr_hlsl_type *type_of_initializer(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type = wr_hlsl_array_type(checker->arena, wr_hlsl_scalar_type(WR_HLSL_INT),
                                                (int64_t)count_slots(node->children));
  return type ? type : MISFIT(checker, node);
}

static const wr_hlsl_type *type_of_member(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type = type_at(node, 0);
  if (type->resource && type->resource->class == WR_HLSL_CONSTANT_BUFFER) type = type->element;
  WR_FOREACH(member, &type->members) {
    if (!wr_hlsl_text_is(*member, node->text)) continue;
    node->declaration = *member;
    return (*member)->type;
  }
  uint32_t slots[4];
  uint32_t count = wr_hlsl_type_is_numeric(type) ? wr_hlsl_swizzle(type, node->text, slots) : 0;
  if (!count) return wr_hlsl_object(checker, node, "the member %s", node->text);
  return wr_hlsl_vector_type(checker->arena, type->scalar, count);
}

static const wr_hlsl_type *type_of_index(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *type = type_at(node, 0);
  uint32_t axes = type->resource ? type->resource->axes : 1;
  if (!axes) return MISFIT(checker, node);
  node->operand_type = wr_hlsl_vector_type(checker->arena, WR_HLSL_UINT, axes);
  if (!wr_hlsl_type_converts(type_at(node, 1), node->operand_type, false))
    return MISFIT(checker, node);
  if (type->element) return type->element;
  if (type->shape == WR_HLSL_SHAPE_VECTOR) return wr_hlsl_scalar_type(type->scalar);
  if (type->shape != WR_HLSL_SHAPE_MATRIX) return MISFIT(checker, node);
  wr_hlsl_type row = {WR_HLSL_SHAPE_VECTOR, type->scalar, 1, type->columns, type->columns};
  return wr_arena_copy(checker->arena, &row, sizeof row);
}

static bool names_function(const wr_hlsl_checker *checker, const wr_hlsl_node *name) {
  const wr_hlsl_node *pattern = wr_hlsl_find_template(checker, name->text);
  return name->parent->kind == WR_HLSL_CONSTRUCTOR && name->children.count && pattern &&
         pattern->kind == WR_HLSL_FUNCTION;
}

// A problem in an operand is the node's own.
static void check_operands(wr_hlsl_checker *checker, wr_hlsl_node *node, const wr_hlsl_node *list) {
  WR_FOREACH(each, &list->children) {
    wr_hlsl_node *child = *each;
    if (child->kind == WR_HLSL_TYPE && names_function(checker, child)) continue;
    if (wr_hlsl_is_expression(child))
      wr_hlsl_check_expression(checker, child);
    else if (child->kind == WR_HLSL_TYPE || child->kind == WR_HLSL_STRUCT)
      wr_hlsl_check_type(checker, child);
    else if (node->kind != WR_HLSL_CAST)
      check_operands(checker, node, child);
    if (!node->problem) node->problem = child->problem;
  }
}

const wr_hlsl_type *wr_hlsl_check_expression(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  static const wr_hlsl_type *(*const rules[])(wr_hlsl_checker * checker, wr_hlsl_node * node) = {
      [WR_HLSL_LITERAL] = type_of_literal,
      [WR_HLSL_NAME] = type_of_name,
      [WR_HLSL_GROUP] = type_of_group,
      [WR_HLSL_UNARY] = type_of_unary,
      [WR_HLSL_STEP] = type_of_step,
      [WR_HLSL_BINARY] = type_of_binary,
      [WR_HLSL_ASSIGNMENT] = type_of_assignment,
      [WR_HLSL_CONDITIONAL] = type_of_conditional,
      [WR_HLSL_CAST] = type_of_cast,
      [WR_HLSL_CONSTRUCTOR] = type_of_constructor,
      [WR_HLSL_CALL] = wr_hlsl_type_of_call,
      [WR_HLSL_METHOD] = wr_hlsl_type_of_method,
      [WR_HLSL_MEMBER] = type_of_member,
      [WR_HLSL_INDEX] = type_of_index,
      [WR_HLSL_INITIALIZER] = type_of_initializer,
  };
  if (!wr_hlsl_is_expression(node)) return wr_hlsl_object(checker, node, "a type as a value");
  check_operands(checker, node, node);
  if (!node->problem) node->type = rules[node->kind](checker, node);
  if (node->type)
    wr_hlsl_note_effects(checker->program, node);
  else
    node->writes = (wr_hlsl_variable_set){UINT64_MAX, UINT64_MAX};
  return node->type;
}
