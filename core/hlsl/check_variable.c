// Variables and constant buffers: where they are stored, and their initial values.
#include "core/base/text.h"
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"

enum { STORAGE_SLOT_LIMIT = 4 * WR_HLSL_SLOT_LIMIT };

void wr_hlsl_allocate(wr_hlsl_checker *checker, wr_hlsl_node *variable) {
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
    wr_hlsl_allocate(checker, buffer);
  }
  variable->flags =
      (variable->flags & WR_HLSL_IS_ROW_MAJOR) | WR_HLSL_IS_IN_BUFFER | WR_HLSL_IS_READ_ONLY;
  variable->declaration = checker->loose_buffer;
  variable->reads = checker->loose_buffer->reads;
  WR_PUSH(checker->arena, &checker->loose_uniforms, variable);
}

void wr_hlsl_close_loose_buffer(wr_hlsl_checker *checker) {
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

void wr_hlsl_check_variable(wr_hlsl_checker *checker, wr_hlsl_node *variable) {
  wr_hlsl_node *value = wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE);
  checker->initializing = variable->text;
  if (wr_hlsl_is_present(value)) wr_hlsl_check_expression(checker, value);
  checker->initializing = NULL;
  wr_hlsl_check_variable_type(checker, variable, value->type ? value->type->slot_count : 0);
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
  wr_hlsl_allocate(checker, variable);
  // A uniform's initialiser is never run.
  if (!checker->function && !checker->program->problem && wr_hlsl_has_effects(value) &&
      !(variable->flags & WR_HLSL_IS_BOUND))
    checker->program->problem = variable->problem;
}

// A resource among the members is a global of its own, and takes no room in the buffer.
void wr_hlsl_check_buffer(wr_hlsl_checker *checker, wr_hlsl_node *node) {
  wr_hlsl_nodes members = {0}, data = {0};
  bool understood =
      wr_hlsl_check_members(checker, wr_hlsl_child(node, WR_HLSL_CONTENTS), &members) &&
      wr_hlsl_text_is(wr_hlsl_child(node, WR_HLSL_BASE_TYPE), "cbuffer");
  WR_FOREACH(each, &members) {
    wr_hlsl_node *member = *each;
    wr_hlsl_bind(checker, member);
    if (member->type && wr_hlsl_type_has_resource(member->type)) {
      classify_global(checker, member);
      if (!(member->flags & WR_HLSL_IS_IN_BUFFER)) wr_hlsl_allocate(checker, member);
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
  wr_hlsl_allocate(checker, node);
  WR_FOREACH(member, &data) {
    (*member)->reads = node->reads;
    if (!node->type) wr_hlsl_object(checker, *member, "the buffer %s", node->text);
  }
}
