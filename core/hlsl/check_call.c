// The types of calls. Where compilers might choose different overloads, it chooses none.
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/intrinsics.h"

static bool can_pass(const wr_hlsl_node *argument, const wr_hlsl_type *type, uint32_t direction) {
  if (direction & WR_HLSL_IS_IN && !wr_hlsl_type_converts(argument->type, type, false))
    return false;
  return !(direction & WR_HLSL_IS_OUT) ||
         (wr_hlsl_is_assignable(argument) && wr_hlsl_type_converts(type, argument->type, false));
}

uint32_t wr_hlsl_argument_direction(const wr_hlsl_node *call, size_t index) {
  if (call->intrinsic) return wr_hlsl_intrinsic_direction(call->intrinsic, index);
  if (!call->declaration) return WR_HLSL_IS_IN;
  return wr_hlsl_parameter(call->declaration, index)->flags & (WR_HLSL_IS_IN | WR_HLSL_IS_OUT);
}

const wr_hlsl_type *wr_hlsl_argument_type(wr_arena *arena, const wr_hlsl_node *call, size_t index) {
  if (!call->intrinsic) return wr_hlsl_parameter(call->declaration, index)->type;
  const wr_hlsl_type *given = wr_hlsl_arguments(call).items[index]->type;
  char letter = wr_hlsl_intrinsic_letter(call->intrinsic, index);
  if (letter == '*') return given;
  if (call->intrinsic->role == WR_HLSL_PRODUCT)
    return wr_hlsl_type_with_scalar(arena, given, call->operand_type->scalar);
  if (letter != 'c') return wr_hlsl_letter_type(arena, letter, call->operand_type);
  const wr_hlsl_resource_kind *resource = wr_hlsl_child(call, 0)->type->resource;
  bool takes_level = resource->class == WR_HLSL_TEXTURE && !resource->is_writable;
  return wr_hlsl_vector_type(arena, WR_HLSL_INT, resource->axes + takes_level);
}

typedef enum { NO_MATCH, CONVERTS, EXACT } match;

static match match_of(const wr_hlsl_node *function, wr_hlsl_nodes arguments) {
  if (arguments.count > wr_hlsl_parameter_count(function)) return NO_MATCH;
  match found = EXACT;
  for (size_t i = 0; i < wr_hlsl_parameter_count(function); i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    if (i >= arguments.count) {
      if (!wr_hlsl_is_present(wr_hlsl_child(parameter, WR_HLSL_INITIAL_VALUE))) return NO_MATCH;
    } else if (!parameter->type) {
      found = CONVERTS;
    } else if (!can_pass(arguments.items[i], parameter->type, parameter->flags)) {
      return NO_MATCH;
    } else if (!wr_hlsl_types_equal(arguments.items[i]->type, parameter->type)) {
      found = CONVERTS;
    }
  }
  return found;
}

static match choose_function(wr_hlsl_nodes functions, const char *name, wr_hlsl_node *call) {
  match best = NO_MATCH;
  WR_FOREACH(function, &functions) {
    if ((*function)->kind != WR_HLSL_FUNCTION || !wr_hlsl_text_is(*function, name)) continue;
    match found = match_of(*function, wr_hlsl_arguments(call));
    if (found >= best) call->declaration = found > best ? *function : NULL;
    best = WR_MAX(best, found);
  }
  return best;
}

// A plain function wins over a template that fits no better. Between two that both need
// conversions, none is chosen.
static match choose_instance(wr_hlsl_checker *checker, const wr_hlsl_node *name, wr_hlsl_node *call,
                             match best) {
  wr_hlsl_nodes values = wr_hlsl_arguments(call),
                given = name == call ? (wr_hlsl_nodes){0} : name->children;
  wr_hlsl_node *instance = wr_hlsl_instantiate(checker, name->text, given, values);
  match found =
      instance && instance->kind == WR_HLSL_FUNCTION ? match_of(instance, values) : NO_MATCH;
  call->declaration = found > best ? instance : NULL;
  return WR_MAX(best, found);
}

// A function is listed only after its body, in which it is already one of the overloads.
static bool calls_itself(const wr_hlsl_checker *checker, const wr_hlsl_node *call, match best) {
  if (!checker->function || !wr_hlsl_text_is(checker->function, call->text)) return false;
  match own = match_of(checker->function, wr_hlsl_arguments(call));
  return own != NO_MATCH && own >= best;
}

static const wr_hlsl_type *misfit(wr_hlsl_checker *checker, wr_hlsl_node *call) {
  return wr_hlsl_object(checker, call, "%s with these arguments", call->text);
}

// The scalar of T. Integers turn into floats where only those will do.
static bool choose_scalar(const wr_hlsl_intrinsic *intrinsic, wr_hlsl_nodes deciding,
                          wr_hlsl_scalar *scalar) {
  *scalar = wr_hlsl_common_scalar(deciding);
  bool is_float = wr_hlsl_scalar_is_float(*scalar);
  if (!(intrinsic->scalars >> *scalar & 1)) {
    if (intrinsic->scalars == 1 << WR_HLSL_BOOL) *scalar = WR_HLSL_BOOL;
    if (intrinsic->scalars == 1 << WR_HLSL_UINT && *scalar == WR_HLSL_INT) *scalar = WR_HLSL_UINT;
    if (!(intrinsic->scalars >> WR_HLSL_UINT & 1) && *scalar && !is_float) *scalar = WR_HLSL_FLOAT;
    return intrinsic->scalars >> *scalar & 1;
  }
  WR_FOREACH(argument, &deciding) {
    bool is_plain_count = (*argument)->kind == WR_HLSL_LITERAL && wr_hlsl_bare_literal(*argument);
    if (!is_float && (*argument)->type->scalar != *scalar && !is_plain_count &&
        !(wr_hlsl_scalar_is_signed(*scalar) && wr_hlsl_bare_literal(*argument)))
      return false;
  }
  return true;
}

static const wr_hlsl_type *product_shape(wr_arena *arena, const wr_hlsl_type *left,
                                         const wr_hlsl_type *right) {
  if (!wr_hlsl_type_is_numeric(left) || !wr_hlsl_type_is_numeric(right)) return NULL;
  if (left->shape == WR_HLSL_SHAPE_SCALAR) return right;
  if (right->shape == WR_HLSL_SHAPE_SCALAR) return left;
  bool is_column = right->shape == WR_HLSL_SHAPE_VECTOR;
  if (left->columns != (is_column ? right->columns : right->rows)) return NULL;
  if (is_column || left->shape == WR_HLSL_SHAPE_VECTOR)
    return wr_hlsl_vector_type(arena, left->scalar, is_column ? left->rows : right->columns);
  return wr_hlsl_matrix_type(arena, left->scalar, left->rows, right->columns);
}

static bool has_allowed_shape(const wr_hlsl_intrinsic *intrinsic, const wr_hlsl_type *type) {
  bool needs_square =
      intrinsic->shapes == 1 << WR_HLSL_SHAPE_MATRIX && *intrinsic->signature == 's';
  return intrinsic->shapes >> type->shape & 1 && (!needs_square || type->rows == type->columns) &&
         (!intrinsic->columns || type->columns == intrinsic->columns);
}

// The type in which the arguments of an intrinsic meet, or NULL.
static const wr_hlsl_type *unify(wr_arena *arena, const wr_hlsl_node *call) {
  const wr_hlsl_intrinsic *intrinsic = call->intrinsic;
  if (!call->children.count) return wr_hlsl_void_type();
  const wr_hlsl_type *shape = wr_hlsl_child(call, 0)->type;
  wr_hlsl_nodes deciding = {0};
  for (size_t i = 0; shape && i < call->children.count; i++) {
    char letter = wr_hlsl_intrinsic_letter(intrinsic, i);
    if (!(wr_hlsl_intrinsic_direction(intrinsic, i) & WR_HLSL_IS_IN) || strchr("sU", letter))
      continue;
    const wr_hlsl_type *type = wr_hlsl_child(call, i)->type;
    shape = i && intrinsic->role == WR_HLSL_PRODUCT ? product_shape(arena, shape, type)
                                                    : wr_hlsl_common_shape(arena, shape, type);
    if (strchr("Tp", letter)) WR_PUSH(arena, &deciding, wr_hlsl_child(call, i));
    if (letter == 'p') break;
  }
  wr_hlsl_scalar scalar;
  if (!shape || !has_allowed_shape(intrinsic, shape) ||
      !choose_scalar(intrinsic, deciding, &scalar))
    return NULL;
  return wr_hlsl_type_with_scalar(arena, shape, scalar);
}

static const wr_hlsl_type *check_arguments(wr_hlsl_checker *checker, wr_hlsl_node *call) {
  wr_hlsl_nodes arguments = wr_hlsl_arguments(call);
  for (size_t i = 0; i < arguments.count; i++) {
    const wr_hlsl_type *type = wr_hlsl_argument_type(checker->arena, call, i);
    uint32_t direction = wr_hlsl_intrinsic_direction(call->intrinsic, i);
    if (!can_pass(arguments.items[i], type, direction) ||
        (direction & WR_HLSL_IS_OUT && type->slot_count != arguments.items[i]->type->slot_count))
      return misfit(checker, call);
  }
  return wr_hlsl_letter_type(checker->arena, *call->intrinsic->signature, call->operand_type);
}

// Makes `f(x)` inside a method into `this.f(x)`.
static const wr_hlsl_type *type_of_sibling_call(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  wr_hlsl_node *parts = WR_NEW_ARRAY(checker->arena, wr_hlsl_node, 3);
  parts[0] = (wr_hlsl_node){WR_HLSL_NAME, node->first, node->first, .text = "this", .parent = node};
  parts[1] = (wr_hlsl_node){WR_HLSL_EMPTY, node->first, node->first, .text = "", .parent = node};
  parts[2] = (wr_hlsl_node){
      WR_HLSL_LIST,  node->first + 1, node->end, .text = "", .children = node->children,
      .parent = node};
  WR_FOREACH(argument, &node->children) (*argument)->parent = &parts[2];
  node->kind = WR_HLSL_METHOD;
  node->children = (wr_hlsl_nodes){0};
  for (size_t i = 0; i < 3; i++) WR_PUSH(checker->arena, &node->children, &parts[i]);
  return wr_hlsl_check_expression(checker, parts) ? wr_hlsl_type_of_method(checker, node)
                                                  : misfit(checker, node);
}

const wr_hlsl_type *wr_hlsl_type_of_call(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_node *name = node->kind == WR_HLSL_CALL ? node : wr_hlsl_child(node, 0);
  const wr_hlsl_intrinsic *intrinsic =
      name == node ? wr_hlsl_intrinsic_find(node->text, node->children.count, NULL) : NULL;
  const wr_hlsl_node *hiding = wr_hlsl_look_up(checker, name->text);
  if (hiding && hiding->kind == WR_HLSL_FUNCTION && name == node)
    return type_of_sibling_call(checker, node);
  if (hiding) return wr_hlsl_object(checker, node, "a call of the variable %s", name->text);
  match found =
      name == node ? choose_function(checker->program->functions, name->text, node) : NO_MATCH;
  if (calls_itself(checker, node, found))
    return wr_hlsl_object(checker, node, "a recursive call of %s", node->text);
  // A template sees a later function only by the types of its arguments.
  if (checker->instance_depth && node->declaration && node->declaration->first > node->first)
    node->declaration = NULL;
  if (found != EXACT && wr_hlsl_find_template(checker, name->text)) {
    found = choose_instance(checker, name, node, found);
    if (!node->declaration)
      return wr_hlsl_object(checker, node, "the template %s with these arguments", name->text);
  }
  if (node->declaration && (found == EXACT || !intrinsic)) {
    node->problem = node->declaration->problem;
    return node->problem ? NULL : node->declaration->type;
  }
  node->declaration = NULL;
  if (found != NO_MATCH)
    return wr_hlsl_object(checker, node, "an overloaded call of %s", node->text);
  if (!intrinsic) return wr_hlsl_object(checker, node, "the function %s", node->text);
  node->intrinsic = intrinsic;
  node->operand_type = unify(checker->arena, node);
  return node->operand_type ? check_arguments(checker, node) : misfit(checker, node);
}

// Compilers differ on the order in which a matrix lies among bytes.
static bool lies_plainly(const wr_hlsl_type *type) {
  type = wr_hlsl_type_without_arrays(type);
  WR_FOREACH(member, &type->members)
    if (!lies_plainly((*member)->type)) return false;
  return type->slot_count && !wr_hlsl_is_matrix(type) && !type->resource;
}

// What a byte-address buffer's method moves.
static const wr_hlsl_type *moved_type(wr_arena *arena, const wr_hlsl_node *call) {
  const wr_hlsl_type *given = wr_hlsl_child(call, 1)->type;
  if (given)
    return call->intrinsic->role != WR_HLSL_ATOMIC && call->intrinsic->columns == 1 &&
                   lies_plainly(given)
               ? given
               : NULL;
  if (call->intrinsic->role == WR_HLSL_ATOMIC && !(call->intrinsic->scalars >> WR_HLSL_UINT & 1)) {
    const wr_hlsl_type *wide = wr_hlsl_arguments(call).items[1]->type;
    return wide->shape == WR_HLSL_SHAPE_SCALAR && call->intrinsic->scalars >> wide->scalar & 1
               ? wide
               : NULL;
  }
  uint32_t count = WR_MAX(call->intrinsic->columns, 1);
  bool depends_on_value = call->intrinsic->role == WR_HLSL_STORE ||
                          call->intrinsic->operations[1] != call->intrinsic->operations[2];
  if (!depends_on_value) return wr_hlsl_vector_type(arena, WR_HLSL_UINT, count);
  // Newer compilers take the type from the value where older ones convert it.
  const wr_hlsl_type *value = wr_hlsl_arguments(call).items[1]->type;
  bool is_alike = value->scalar == WR_HLSL_UINT ||
                  (value->scalar == WR_HLSL_INT && call->intrinsic->role == WR_HLSL_STORE);
  return is_alike && value->slot_count == count ? wr_hlsl_vector_type(arena, WR_HLSL_UINT, count)
                                                : NULL;
}

// Methods are checked in order, so one can call only those before it.
static const wr_hlsl_type *type_of_own_method(wr_hlsl_checker *checker, wr_hlsl_node *node,
                                              const char *name) {
  const wr_hlsl_node *object = wr_hlsl_child(node, 0);
  choose_function(wr_hlsl_enclosing(object->type->members.items[0], WR_HLSL_STRUCT)->children, name,
                  node);
  const wr_hlsl_node *method = node->declaration;
  if (method && method->declaration && !method->problem &&
      (!(method->flags & WR_HLSL_IS_OUT) || wr_hlsl_is_assignable(object)))
    return method->type;
  node->declaration = NULL;
  return wr_hlsl_object(checker, node, "the method %s", name);
}

const wr_hlsl_type *wr_hlsl_type_of_overload(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  return type_of_own_method(checker, node,
                            wr_arena_format(checker->arena, "operator%s", node->text));
}

const wr_hlsl_type *wr_hlsl_type_of_method(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  const wr_hlsl_type *object = wr_hlsl_child(node, 0)->type;
  if (object->shape == WR_HLSL_SHAPE_STRUCT) return type_of_own_method(checker, node, node->text);
  const wr_hlsl_resource_kind *resource = object->resource;
  size_t count = wr_hlsl_arguments(node).count;
  node->intrinsic = resource ? wr_hlsl_intrinsic_find(node->text, count, resource) : NULL;
  if (!node->intrinsic || (wr_hlsl_intrinsic_has_effect(node->intrinsic) && !resource->is_writable))
    return wr_hlsl_object(checker, node, "the method %s", node->text);
  size_t dimensions = resource->class == WR_HLSL_STRUCTURED_BUFFER ? 2 : WR_MAX(resource->axes, 1);
  if (node->intrinsic->role == WR_HLSL_DIMENSIONS && count != dimensions)
    return misfit(checker, node);
  node->operand_type =
      resource->class == WR_HLSL_BYTE_BUFFER ? moved_type(checker->arena, node) : object->element;
  return node->operand_type ? check_arguments(checker, node) : misfit(checker, node);
}
