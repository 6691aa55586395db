// Declarations, scopes and statements.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"

enum { STORAGE_SLOT_LIMIT = 4 * WR_HLSL_SLOT_LIMIT };
// Functions and a struct's members are searched one by one, at every use.
enum { FUNCTION_LIMIT = 4096, MEMBER_LIMIT = 4096 };
enum { UNBOUNDED_RESOURCES = 256 };

static void check_declaration(wr_hlsl_checker *checker, wr_hlsl_node *node);
static void check_methods(wr_hlsl_checker *checker, const wr_hlsl_node *owner);

const wr_hlsl_type *wr_hlsl_object(wr_hlsl_checker *checker, wr_hlsl_node *node, const char *format,
                                   ...) {
  wr_hlsl_tokens tokens = checker->program->tree->tokens;
  va_list arguments;
  va_start(arguments, format);
  const char *cause = wr_arena_format_list(checker->arena, format, arguments);
  va_end(arguments);
  uint32_t line = tokens.items[WR_MIN(node->first, tokens.count - 1)].line;
  if (!node->problem) node->problem = wr_arena_format(checker->arena, "line %u: %s", line, cause);
  return node->type = NULL;
}

wr_hlsl_node *wr_hlsl_look_up(const wr_hlsl_checker *checker, const char *name) {
  wr_map_value *value = wr_map_find(&checker->visible, wr_hash_string(name));
  return value ? value->pointer : NULL;
}

void wr_hlsl_bind(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  uint64_t name = wr_hash_string(node->text);
  wr_map_value *value = wr_map_insert(checker->arena, &checker->visible, name);
  WR_PUSH(checker->arena, &checker->bindings, (wr_hlsl_binding){name, value->pointer});
  value->pointer = node;
}

void wr_hlsl_leave_scope(wr_hlsl_checker *checker, size_t binding_count) {
  while (checker->bindings.count > binding_count) {
    wr_hlsl_binding binding = checker->bindings.items[--checker->bindings.count];
    wr_map_find(&checker->visible, binding.name)->pointer = binding.hidden;
  }
}

const wr_hlsl_node *wr_hlsl_prefix_item(const wr_hlsl_node *declared, const char *text) {
  if (declared->kind == WR_HLSL_VARIABLE) declared = declared->parent;
  return wr_hlsl_find_child(wr_hlsl_child(declared, WR_HLSL_PREFIX), text);
}

// Types ------------------------------------------------------------------------------------------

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

// An array without its first size has as many elements as its initialiser fills.
static void check_variable_type(wr_hlsl_checker *checker, wr_hlsl_node *variable,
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

// The variables in a list of member declarations. False if any is not understood.
static bool check_members(wr_hlsl_checker *checker, wr_hlsl_node *list, wr_hlsl_nodes *members) {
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
      check_variable_type(checker, member, 0);
      understood &= member->type && !(member->flags & (WR_HLSL_IS_STATIC | WR_HLSL_IS_TYPEDEF)) &&
                    check_bit_field(checker, member);
      WR_PUSH(checker->arena, members, member);
    }
  }
  return understood;
}

static const wr_hlsl_type *check_struct(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  wr_hlsl_nodes members = {0};
  bool understood = check_members(checker, node, &members);
  if (members.count > MEMBER_LIMIT)
    wr_hlsl_object(checker, node, "a struct of more than %d members", MEMBER_LIMIT);
  else if (understood)
    node->type =
        wr_hlsl_struct_type(checker->arena, checker->instance_depth ? "" : node->text, members);
  node->flags = WR_HLSL_IS_TYPEDEF;
  wr_hlsl_bind(checker, node);
  if (node->type && !checker->function) check_methods(checker, node);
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

// Variables --------------------------------------------------------------------------------------

// Gives the variable its slots, and its bit in the sets of variables.
static void allocate(wr_hlsl_checker *checker, wr_hlsl_node *variable) {
  bool is_static = variable->flags & WR_HLSL_IS_STATIC;
  uint32_t *used = is_static ? &checker->program->static_slot_count : &checker->function->slot;
  uint64_t bit = UINT64_C(1) << (checker->variable_count++ % 64);
  if (*used > STORAGE_SLOT_LIMIT) wr_hlsl_object(checker, variable, "so many variables");
  if (!variable->type) return;
  variable->slot = *used;
  *used += variable->type->slot_count + (is_static && checker->function);
  variable->reads = is_static ? (wr_hlsl_variable_set){bit, 0} : (wr_hlsl_variable_set){0, bit};
  if (!checker->function) WR_PUSH(checker->arena, &checker->program->globals, variable);
}

static const wr_hlsl_type *constant_buffer_of(wr_arena *arena, const wr_hlsl_type *contents) {
  wr_hlsl_type *type = WR_NEW(arena, wr_hlsl_type);
  wr_hlsl_type_from_name("ConstantBuffer", type);
  type->element = contents;
  return type;
}

// The buffer learns its contents when all of them are known.
static void gather_loose_uniform(wr_hlsl_checker *checker, wr_hlsl_node *variable) {
  if (!checker->loose_buffer) {
    wr_hlsl_node *buffer = checker->loose_buffer = WR_NEW(checker->arena, wr_hlsl_node);
    wr_hlsl_node *nothing = WR_NEW(checker->arena, wr_hlsl_node);
    *buffer = (wr_hlsl_node){WR_HLSL_BUFFER,
                             variable->first,
                             variable->end,
                             .text = WR_HLSL_LOOSE_UNIFORMS,
                             .type = constant_buffer_of(checker->arena, NULL),
                             .flags = WR_HLSL_IS_STATIC | WR_HLSL_IS_BOUND};
    while (buffer->children.count <= WR_HLSL_SUFFIX)
      WR_PUSH(checker->arena, &buffer->children, nothing);
    allocate(checker, buffer);
  }
  variable->flags =
      (variable->flags & WR_HLSL_IS_ROW_MAJOR) | WR_HLSL_IS_IN_BUFFER | WR_HLSL_IS_READ_ONLY;
  variable->declaration = checker->loose_buffer;
  variable->reads = checker->loose_buffer->reads;
  WR_PUSH(checker->arena, &checker->loose_uniforms, variable);
}

static void close_loose_buffer(wr_hlsl_checker *checker) {
  WR_FOREACH(uniform, &checker->loose_uniforms)
    if (!(*uniform)->type || (*uniform)->problem) return;
  if (checker->loose_buffer)
    checker->loose_buffer->type = constant_buffer_of(
        checker->arena,
        wr_hlsl_struct_type(checker->arena, WR_HLSL_LOOSE_UNIFORMS, checker->loose_uniforms));
}

static void classify_global(wr_hlsl_checker *checker, wr_hlsl_node *variable) {
  if (variable->flags & WR_HLSL_IS_STATIC) return;
  variable->flags |= WR_HLSL_IS_STATIC | WR_HLSL_IS_BOUND | WR_HLSL_IS_READ_ONLY;
  const wr_hlsl_type *type = variable->type;
  if (type && wr_hlsl_type_without_arrays(type)->resource) return;
  if (type && wr_hlsl_type_has_resource(type))
    wr_hlsl_object(checker, variable, "%s, a uniform struct with a resource", variable->text);
  if (!wr_hlsl_prefix_item(variable, "vk::push_constant"))
    gather_loose_uniform(checker, variable);
  else if (variable->type)
    variable->type = constant_buffer_of(checker->arena, type);
}

static void check_initial_value(wr_hlsl_checker *checker, wr_hlsl_node *variable,
                                wr_hlsl_node *value) {
  bool is_list = value->kind == WR_HLSL_INITIALIZER;
  if (!value->type) {
    variable->problem = value->problem;
    return;
  }
  if (is_list ? value->type->slot_count != variable->type->slot_count ||
                    wr_hlsl_type_has_resource(variable->type)
              : !wr_hlsl_type_converts(value->type, variable->type, false)) {
    wr_hlsl_object(checker, variable, "an initialiser that does not fit %s", variable->text);
    return;
  }
  bool is_constant = wr_hlsl_is_constant(value);
  if (!is_constant && checker->function && variable->flags & WR_HLSL_IS_STATIC)
    wr_hlsl_object(checker, variable, "a static local whose initialiser is not constant");
  if (!is_constant || !(variable->flags & WR_HLSL_IS_READ_ONLY) ||
      wr_hlsl_prefix_item(variable, "vk::constant_id"))
    return;
  variable->flags |= WR_HLSL_IS_CONSTANT;
  int64_t folded;
  if (!wr_hlsl_word_in(wr_hlsl_type_name(checker->arena, variable->type), "int uint") ||
      !wr_hlsl_fold_integer(value, &folded) || folded < 0)
    return;
  variable->flags |= WR_HLSL_IS_FOLDED;
  variable->folded_value = (int32_t)folded;
}

static void check_variable(wr_hlsl_checker *checker, wr_hlsl_node *variable) {
  wr_hlsl_node *value = wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE);
  checker->initializing = variable->text;
  if (wr_hlsl_is_present(value)) wr_hlsl_check_expression(checker, value);
  checker->initializing = NULL;
  check_variable_type(checker, variable, value->type ? value->type->slot_count : 0);
  wr_hlsl_bind(checker, variable);
  if (variable->flags & WR_HLSL_IS_TYPEDEF) {
    if (variable->flags & WR_HLSL_IS_ROW_MAJOR)
      wr_hlsl_object(checker, variable, "a typedef with a matrix order");
    return;
  }
  if (!checker->function) classify_global(checker, variable);
  if (variable->flags & WR_HLSL_IS_IN_BUFFER) {
    // Compilers differ on whether a `const` one is then a constant, and whether it has a default.
    if (wr_hlsl_is_present(value))
      wr_hlsl_object(checker, variable, "%s, a uniform with an initialiser", variable->text);
    return;
  }
  if (variable->flags & WR_HLSL_IS_SHARED && (checker->function || wr_hlsl_is_present(value)))
    wr_hlsl_object(checker, variable, "a groupshared variable that is local or initialised");
  if (variable->type && wr_hlsl_is_present(value)) check_initial_value(checker, variable, value);
  allocate(checker, variable);
  // A uniform's initialiser is never run.
  if (!checker->function && !checker->program->problem && wr_hlsl_has_effects(value) &&
      !(variable->flags & WR_HLSL_IS_BOUND))
    checker->program->problem = variable->problem;
}

// A resource among the members is a global of its own, and takes no room in the buffer.
static void check_buffer(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  wr_hlsl_nodes members = {0}, data = {0};
  bool understood = check_members(checker, wr_hlsl_child(node, WR_HLSL_CONTENTS), &members) &&
                    wr_hlsl_text_is(wr_hlsl_child(node, WR_HLSL_BASE_TYPE), "cbuffer");
  WR_FOREACH(each, &members) {
    wr_hlsl_node *member = *each;
    wr_hlsl_bind(checker, member);
    if (member->type && wr_hlsl_type_has_resource(member->type)) {
      classify_global(checker, member);
      if (!(member->flags & WR_HLSL_IS_IN_BUFFER)) allocate(checker, member);
      continue;
    }
    member->flags |= WR_HLSL_IS_IN_BUFFER | WR_HLSL_IS_READ_ONLY;
    member->declaration = node;
    WR_PUSH(checker->arena, &data, member);
  }
  const wr_hlsl_type *contents =
      understood ? wr_hlsl_struct_type(checker->arena, node->text, data) : NULL;
  if (contents) node->type = constant_buffer_of(checker->arena, contents);
  node->flags = WR_HLSL_IS_STATIC | WR_HLSL_IS_BOUND;
  allocate(checker, node);
  WR_FOREACH(member, &data) {
    (*member)->reads = node->reads;
    if (!node->type) wr_hlsl_object(checker, *member, "the buffer %s", node->text);
  }
}

// Statements -------------------------------------------------------------------------------------

static void check_operand(wr_hlsl_checker *checker, wr_hlsl_node *statement, wr_hlsl_node *node) {
  const wr_hlsl_type *type = wr_hlsl_check_expression(checker, node);
  const wr_hlsl_type *result = checker->function->type;
  bool is_step =
      statement->kind == WR_HLSL_LOOP && node == wr_hlsl_child(statement, WR_HLSL_LOOP_STEP);
  if (!type || is_step || statement->kind == WR_HLSL_STATEMENT) return;
  if (statement->kind != WR_HLSL_JUMP) {
    bool is_test = statement->kind == WR_HLSL_IF || statement->kind == WR_HLSL_LOOP;
    if (!wr_hlsl_type_is_numeric(type) || type->slot_count != 1 ||
        (!is_test && type->scalar != WR_HLSL_INT && type->scalar != WR_HLSL_UINT))
      wr_hlsl_object(checker, statement, "a branch on a %s",
                     wr_hlsl_type_name(checker->arena, type));
  } else if (!result || !wr_hlsl_type_converts(type, result, false)) {
    wr_hlsl_object(checker, statement, "a result that does not fit the function");
  }
}

static void check_statement(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_DECLARATION) {
    check_declaration(checker, node);
    return;
  }
  if (node->kind == WR_HLSL_LIST || node->kind == WR_HLSL_EMPTY) return;
  if (node->kind < WR_HLSL_BLOCK) {
    wr_hlsl_object(checker, node, "a statement that starts with %s",
                   checker->program->tree->tokens.items[node->first].text);
    return;
  }
  if (node->kind == WR_HLSL_LABEL &&
      (node->parent->kind != WR_HLSL_BLOCK || node->parent->parent->kind != WR_HLSL_SWITCH))
    wr_hlsl_object(checker, checker->function, "a label inside a nested statement");
  size_t outer_bindings = checker->bindings.count;
  WR_FOREACH(child, &node->children) {
    if (wr_hlsl_is_expression(*child))
      check_operand(checker, node, *child);
    else
      check_statement(checker, *child);
    // Even without braces, what one arm declares is not the other's.
    if (node->kind == WR_HLSL_IF) wr_hlsl_leave_scope(checker, outer_bindings);
  }
  wr_hlsl_leave_scope(checker, outer_bindings);
}

// What a function's callers see of it: the globals that anything inside reads and writes.
static void summarize(wr_hlsl_node *function, const wr_hlsl_node *node) {
  if (wr_hlsl_is_expression(node)) {
    function->writes.locals |= node->writes.locals;
    function->reads.globals |= node->reads.globals;
    function->writes.globals |= node->writes.globals;
    return;
  }
  if (node->kind == WR_HLSL_JUMP && wr_hlsl_text_is(node, "discard"))
    function->writes.globals = UINT64_MAX;
  WR_FOREACH(child, &node->children) summarize(function, *child);
}

static bool have_same_parameters(const wr_hlsl_node *first, const wr_hlsl_node *second) {
  if (wr_hlsl_parameter_count(first) != wr_hlsl_parameter_count(second)) return false;
  for (size_t i = 0; i < wr_hlsl_parameter_count(first); i++) {
    const wr_hlsl_type *one = wr_hlsl_parameter(first, i)->type;
    const wr_hlsl_type *other = wr_hlsl_parameter(second, i)->type;
    if (!one || !other || !wr_hlsl_types_equal(one, other)) return false;
  }
  return true;
}

// A definition takes the place of its prototype, whose `declaration` then leads to it.
static void register_function(wr_hlsl_checker *checker, wr_hlsl_node *function) {
  bool is_defined = function->declaration;
  WR_FOREACH(earlier, &checker->program->functions) {
    if (!wr_hlsl_text_is(*earlier, function->text) || !have_same_parameters(*earlier, function))
      continue;
    if (!is_defined) return;
    if ((*earlier)->declaration || !function->type || !(*earlier)->type ||
        !wr_hlsl_types_equal(function->type, (*earlier)->type))
      wr_hlsl_object(checker, function, "a second declaration of %s", function->text);
    *earlier = (*earlier)->declaration = function;
    return;
  }
  WR_PUSH(checker->arena, &checker->program->functions, function);
}

// So that a constant can give a workgroup size or a binding.
static void check_attributes(wr_hlsl_checker *checker, const wr_hlsl_node *declaration) {
  WR_FOREACH(item, &wr_hlsl_child(declaration, WR_HLSL_PREFIX)->children)
    WR_FOREACH(argument, &(*item)->children) wr_hlsl_check_expression(checker, *argument);
}

// A method's object lies at the start of its frame, where `this` and the members' names lead.
static const wr_hlsl_node *bind_object(wr_hlsl_checker *checker, const wr_hlsl_node *owner) {
  wr_hlsl_node *object =
      wr_arena_copy(checker->arena, owner->type->members.items[0], sizeof *object);
  object->text = "this";
  object->type = owner->type;
  object->flags = object->bit_width = 0;
  allocate(checker, object);
  wr_hlsl_bind(checker, object);
  WR_FOREACH(member, &owner->type->members) {
    wr_hlsl_node *alias = wr_arena_copy(checker->arena, *member, sizeof *alias);
    alias->reads = object->reads;
    wr_hlsl_bind(checker, alias);
  }
  // A call without an object finds these before any global of the same name.
  WR_FOREACH(sibling, &owner->children)
    if ((*sibling)->kind == WR_HLSL_FUNCTION) wr_hlsl_bind(checker, *sibling);
  return object;
}

void wr_hlsl_check_function(wr_hlsl_checker *checker, wr_hlsl_node *function) {
  check_attributes(checker, function);
  wr_hlsl_node *result = wr_hlsl_child(function, WR_HLSL_BASE_TYPE);
  function->type = wr_hlsl_check_type(checker, result);
  function->problem = result->problem;
  size_t outer_bindings = checker->bindings.count;
  checker->function = function;
  const wr_hlsl_node *object =
      function->parent->kind == WR_HLSL_STRUCT ? bind_object(checker, function->parent) : NULL;
  for (size_t i = 0; i < wr_hlsl_parameter_count(function); i++) {
    wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    check_declaration(checker, parameter->parent);
    if (!(parameter->flags & WR_HLSL_IS_OUT)) parameter->flags |= WR_HLSL_IS_IN;
    parameter->flags &= ~(uint32_t)(WR_HLSL_IS_CONSTANT | WR_HLSL_IS_FOLDED);
    if (parameter->flags & (WR_HLSL_IS_STATIC | WR_HLSL_IS_TYPEDEF))
      wr_hlsl_object(checker, parameter, "the qualifier of %s", parameter->text);
    if (!function->problem) function->problem = parameter->problem;
  }
  check_statement(checker, wr_hlsl_child(function, WR_HLSL_BODY));
  summarize(function, wr_hlsl_child(function, WR_HLSL_BODY));
  checker->function = NULL;
  wr_hlsl_leave_scope(checker, outer_bindings);
  function->declaration =
      wr_hlsl_is_present(wr_hlsl_child(function, WR_HLSL_BODY)) ? function : NULL;
  if (!function->declaration) function->reads.globals = function->writes.globals = UINT64_MAX;
  if (object && function->writes.locals & object->reads.locals) function->flags |= WR_HLSL_IS_OUT;
}

static void check_methods(wr_hlsl_checker *checker, const wr_hlsl_node *owner) {
  WR_FOREACH(each, &owner->children) {
    wr_hlsl_node *method = *each;
    if (method->kind != WR_HLSL_FUNCTION || wr_hlsl_prefix_item(method, "static") ||
        wr_hlsl_prefix_item(method, "template") ||
        !wr_hlsl_is_present(wr_hlsl_child(method, WR_HLSL_BODY)))
      continue;
    wr_hlsl_check_function(checker, method);
  }
}

static void check_declaration(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  check_attributes(checker, node);
  wr_hlsl_check_type(checker, wr_hlsl_child(node, WR_HLSL_BASE_TYPE));
  for (size_t i = WR_HLSL_CONTENTS; i < node->children.count; i++)
    check_variable(checker, wr_hlsl_child(node, i));
}

static bool is_template(const wr_hlsl_node *global) {
  bool is_struct = global->kind == WR_HLSL_DECLARATION &&
                   global->children.count == WR_HLSL_CONTENTS &&
                   wr_hlsl_child(global, WR_HLSL_BASE_TYPE)->kind == WR_HLSL_STRUCT;
  return (is_struct || global->kind == WR_HLSL_FUNCTION) && wr_hlsl_prefix_item(global, "template");
}

static void check_global(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  if ((node->kind == WR_HLSL_FUNCTION || is_template(node)) &&
      checker->program->functions.count + checker->templates.count >= FUNCTION_LIMIT) {
    wr_hlsl_object(checker, node, "more than %d functions", FUNCTION_LIMIT);
    if (!checker->program->problem) checker->program->problem = node->problem;
    return;
  }
  checker->global_count = checker->bindings.count;
  if (is_template(node)) {
    WR_PUSH(checker->arena, &checker->templates, node);
    return;
  }
  switch (node->kind) {
  case WR_HLSL_DECLARATION: check_declaration(checker, node); return;
  case WR_HLSL_BUFFER: check_buffer(checker, node); return;
  case WR_HLSL_FUNCTION:
    wr_hlsl_check_function(checker, node);
    register_function(checker, node);
    return;
  case WR_HLSL_EMPTY: return;
  default: break;
  }
  if (strstr(node->text, "pack_matrix")) {
    checker->is_row_major = strstr(node->text, "row_major");
    return;
  }
  wr_hlsl_object(checker, node, "a declaration that starts with %s",
                 checker->program->tree->tokens.items[node->first].text);
  if (!checker->program->problem) checker->program->problem = node->problem;
}

wr_hlsl_program *wr_hlsl_check(wr_arena *arena, wr_hlsl_tree *tree) {
  wr_hlsl_checker checker = {arena, WR_NEW(arena, wr_hlsl_program)};
  *checker.program = (wr_hlsl_program){tree, .stage = "comp", .entry_point = "main"};
  bool in_template = false;
  WR_FOREACH(node, &tree->nodes) {
    if ((*node)->parent == tree->root) in_template = is_template(*node);
    if (!in_template) WR_PUSH(arena, &checker.program->nodes, *node);
  }
  WR_FOREACH(node, &tree->root->children) check_global(&checker, *node);
  close_loose_buffer(&checker);
  return checker.program;
}

const char *wr_hlsl_first_problem(const wr_hlsl_program *program) {
  WR_FOREACH(node, &program->nodes)
    if ((*node)->problem) return (*node)->problem;
  return program->problem;
}
