// Templates of functions and structs. A template itself is never checked: each use checks a copy,
// in which the parameters stand for that use's arguments.
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"

enum { PARAMETER_LIMIT = 8, INSTANCE_LIMIT = 1024, DEPTH_LIMIT = 8, TOKEN_LIMIT = 1 << 18 };

// A type, or else a number above 0. With neither it is still to be deduced.
typedef struct {
  const wr_hlsl_type *type;
  int64_t number;
} argument;

typedef struct wr_hlsl_instance {
  const wr_hlsl_node *pattern, *head; // The declaration, and its list of parameters.
  argument arguments[PARAMETER_LIMIT];
  wr_hlsl_node *copy; // NULL while it is being checked.
} instance;

static const wr_hlsl_node *subject_of(const wr_hlsl_node *pattern) {
  return pattern->kind == WR_HLSL_FUNCTION ? pattern : wr_hlsl_child(pattern, WR_HLSL_BASE_TYPE);
}

const wr_hlsl_node *wr_hlsl_find_template(const wr_hlsl_checker *checker, const char *name) {
  WR_FOREACH(pattern, &checker->templates)
    if (wr_hlsl_text_is(subject_of(*pattern), name)) return *pattern;
  return NULL;
}

static bool are_equal(argument first, argument second) {
  if (first.type && second.type) return wr_hlsl_types_equal(first.type, second.type);
  return first.type == second.type && first.number == second.number;
}

// The place of the parameter that the node names, or the count of parameters.
static size_t place_of(const instance *wanted, const wr_hlsl_node *node) {
  size_t place = 0;
  for (; place < wanted->head->children.count; place++) {
    const wr_hlsl_node *parameter = wr_hlsl_child(wanted->head, place);
    if (parameter->kind == node->kind && wr_hlsl_text_is(parameter, node->text)) break;
  }
  return place;
}

// What is given in angle brackets is not deduced again.
static bool deduce_one(instance *wanted, size_t given_count, const wr_hlsl_node *node,
                       argument found) {
  size_t place = place_of(wanted, node);
  if (place < given_count || place == wanted->head->children.count) return true;
  argument *own = &wanted->arguments[place];
  if (are_equal(*own, (argument){0})) *own = found;
  return are_equal(*own, found);
}

// From `T`, `vector<T, N>` and `matrix<T, R, C>`.
static bool deduce(instance *wanted, size_t given_count, const wr_hlsl_node *parameter,
                   const wr_hlsl_type *type) {
  const wr_hlsl_node *name = wr_hlsl_child(parameter->parent, WR_HLSL_BASE_TYPE);
  if (wr_hlsl_child(parameter, WR_HLSL_SIZES)->children.count) return true;
  if (!name->children.count) return deduce_one(wanted, given_count, name, (argument){type});
  bool is_matrix = wr_hlsl_text_is(name, "matrix");
  if (!wr_hlsl_word_in(name->text, "vector matrix") || name->children.count != 2U + is_matrix ||
      type->shape != (is_matrix ? WR_HLSL_SHAPE_MATRIX : WR_HLSL_SHAPE_VECTOR))
    return true;
  argument parts[] = {{wr_hlsl_scalar_type(type->scalar)},
                      {NULL, is_matrix ? type->rows : type->columns},
                      {NULL, type->columns}};
  for (size_t i = 0; i < name->children.count; i++)
    if (!deduce_one(wanted, given_count, wr_hlsl_child(name, i), parts[i])) return false;
  return true;
}

static bool find_arguments(wr_hlsl_checker *checker, instance *wanted, wr_hlsl_nodes given,
                           wr_hlsl_nodes values) {
  size_t count = wanted->head->children.count;
  if (!count || count > PARAMETER_LIMIT || given.count > count) return false;
  for (size_t i = 0; i < given.count; i++) {
    argument *own = &wanted->arguments[i];
    if (given.items[i]->kind == WR_HLSL_TYPE)
      own->type = wr_hlsl_check_type(checker, given.items[i]);
    else if (!wr_hlsl_check_expression(checker, given.items[i]) ||
             !wr_hlsl_fold_integer(given.items[i], &own->number))
      return false;
  }
  for (size_t i = 0; wanted->pattern->kind == WR_HLSL_FUNCTION &&
                     i < WR_MIN(values.count, wr_hlsl_parameter_count(wanted->pattern));
       i++)
    if (!deduce(wanted, given.count, wr_hlsl_parameter(wanted->pattern, i), values.items[i]->type))
      return false;
  for (size_t i = 0; i < count; i++) {
    argument own = wanted->arguments[i];
    if (wr_hlsl_child(wanted->head, i)->kind == WR_HLSL_TYPE ? !own.type : own.number < 1)
      return false;
  }
  return true;
}

// Nothing may hide a template's parameter, so each mention of a number can become a literal.
static wr_hlsl_node *copy_of(wr_hlsl_checker *checker, const instance *wanted,
                             const wr_hlsl_node *node, wr_hlsl_node *parent) {
  wr_hlsl_node *copy = wr_arena_copy(checker->arena, node, sizeof *node);
  copy->parent = parent;
  copy->children = (wr_hlsl_nodes){0};
  WR_PUSH(checker->arena, &checker->program->nodes, copy);
  size_t place = place_of(wanted, node);
  if (node->kind == WR_HLSL_NAME && place < wanted->head->children.count) {
    const wr_hlsl_token *sort =
        &checker->program->tree->tokens.items[wr_hlsl_child(wanted->head, place)->first];
    copy->kind = WR_HLSL_LITERAL;
    copy->text = wr_arena_format(checker->arena, "%d%s", (int)wanted->arguments[place].number,
                                 *sort->text == 'u' ? "u" : "");
  }
  WR_FOREACH(child, &node->children) {
    if (*child == wanted->head) continue;
    wr_hlsl_node *part = copy_of(checker, wanted, *child, copy);
    WR_PUSH(checker->arena, &copy->children, part);
  }
  return copy;
}

// Takes a binding back, or makes it again.
static void toggle(wr_hlsl_checker *checker, wr_hlsl_binding *binding) {
  wr_map_value *value = wr_map_find(&checker->visible, binding->name);
  wr_hlsl_node *visible = value->pointer;
  value->pointer = binding->hidden;
  binding->hidden = visible;
}

// The copy sees the globals, and nothing of the place where it is used.
static wr_hlsl_node *check_copy(wr_hlsl_checker *checker, const instance *wanted) {
  const wr_hlsl_checker user = *checker;
  for (size_t i = user.bindings.count; i-- > user.global_count;)
    toggle(checker, &checker->bindings.items[i]);
  checker->global_count = user.bindings.count;
  checker->function = NULL;
  checker->initializing = NULL;
  checker->instance_depth++;
  for (size_t i = 0; i < wanted->head->children.count; i++) {
    wr_hlsl_node alias = {WR_HLSL_TYPE, .text = wr_hlsl_child(wanted->head, i)->text,
                          .type = wanted->arguments[i].type, .flags = WR_HLSL_IS_TYPEDEF};
    wr_hlsl_bind(checker, wr_arena_copy(checker->arena, &alias, sizeof alias));
  }
  wr_hlsl_node *copy = copy_of(checker, wanted, wanted->pattern, wanted->pattern->parent);
  if (copy->kind == WR_HLSL_FUNCTION) {
    wr_hlsl_check_function(checker, copy);
  } else {
    copy = wr_hlsl_child(copy, WR_HLSL_BASE_TYPE);
    wr_hlsl_check_type(checker, copy);
  }
  wr_hlsl_leave_scope(checker, user.bindings.count);
  checker->instance_depth--;
  checker->initializing = user.initializing;
  checker->function = user.function;
  checker->global_count = user.global_count;
  for (size_t i = user.global_count; i < user.bindings.count; i++)
    toggle(checker, &checker->bindings.items[i]);
  return copy;
}

static bool is_same(const instance *first, const instance *second) {
  size_t i = 0;
  while (i < PARAMETER_LIMIT && are_equal(first->arguments[i], second->arguments[i])) i++;
  return first->pattern == second->pattern && i == PARAMETER_LIMIT;
}

wr_hlsl_node *wr_hlsl_instantiate(wr_hlsl_checker *checker, const char *name, wr_hlsl_nodes given,
                                  wr_hlsl_nodes values) {
  instance wanted = {wr_hlsl_find_template(checker, name)};
  // Which of several is the most specialised is not worked out.
  WR_FOREACH(other, &checker->templates)
    if (*other != wanted.pattern && wr_hlsl_text_is(subject_of(*other), name)) return NULL;
  wanted.head = wr_hlsl_prefix_item(wanted.pattern, "template");
  if (!find_arguments(checker, &wanted, given, values)) return NULL;
  WR_FOREACH(earlier, &checker->instances)
    if (is_same(earlier, &wanted)) return earlier->copy;
  checker->instance_tokens += wanted.pattern->end - wanted.pattern->first;
  size_t place = checker->instances.count;
  if (place == INSTANCE_LIMIT || checker->instance_depth == DEPTH_LIMIT ||
      checker->instance_tokens > TOKEN_LIMIT)
    return NULL;
  WR_PUSH(checker->arena, &checker->instances, wanted);
  wr_hlsl_node *copy = check_copy(checker, &wanted);
  return checker->instances.items[place].copy = copy;
}
