// Scopes, statements, functions, and the walk over a program.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/hlsl/checking.h"

// Functions are searched one by one, at every use.
enum { FUNCTION_LIMIT = 4096 };

static void check_declaration(wr_hlsl_checker *checker, wr_hlsl_node *node);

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
  wr_hlsl_allocate(checker, object);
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

void wr_hlsl_check_methods(wr_hlsl_checker *checker, const wr_hlsl_node *owner) {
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
    wr_hlsl_check_variable(checker, wr_hlsl_child(node, i));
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
  case WR_HLSL_BUFFER: wr_hlsl_check_buffer(checker, node); return;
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
  wr_hlsl_close_loose_buffer(&checker);
  return checker.program;
}

const char *wr_hlsl_first_problem(const wr_hlsl_program *program) {
  WR_FOREACH(node, &program->nodes)
    if ((*node)->problem) return (*node)->problem;
  return program->problem;
}
