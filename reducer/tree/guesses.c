#include "reducer/tree/guesses.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/dialects.h"

typedef struct {
  uint64_t name;
  wr_hlsl_node *hidden;
} binding;

typedef struct {
  wr_arena *arena;
  const wr_hlsl_tree *tree;
  wr_map visible; // Variables and structs, by the hashes of their names.
  WR_VECTOR(binding) bindings;
  wr_hlsl_nodes functions;
} guesser;

// The built-in functions and variables whose type is not that of their widest argument. A name
// also stands for the longer ones that start with it.
static const struct {
  const char *names, *type;
} built_ins[] = {
    {"textureSize imageSize", "int2"},
    {"texture texelFetch imageLoad subpassLoad read_imagef gl_FragCoord gl_Position", "float4"},
    {"dot length distance determinant gl_FragDepth gl_PointSize", "float"},
    {"any all gl_FrontFacing subgroupElect", "bool"},
    {"bitCount findLSB findMSB gl_VertexIndex gl_InstanceIndex gl_PrimitiveID", "int"},
    {"pack gl_LocalInvocationIndex gl_Subgroup get_ sizeof", "uint"},
    {"gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroup gl_NumWorkGroups gl_Launch", "uint3"},
    {"subgroupBallot", "uint4"},
};

static const wr_hlsl_type *built_in_type(const guesser *state, const char *name) {
  for (size_t i = 0; i < WR_COUNT_OF(built_ins); i++) {
    for (const char *each = built_ins[i].names; *each; each += strspn(each, " ")) {
      size_t length = strcspn(each, " ");
      wr_hlsl_type type;
      if (!strncmp(name, each, length) && wr_hlsl_type_from_name(built_ins[i].type, &type))
        return wr_arena_copy(state->arena, &type, sizeof type);
      each += length;
    }
  }
  return NULL;
}

static wr_hlsl_node *look_up(const guesser *state, const char *name) {
  const wr_map_value *value = wr_map_find(&state->visible, wr_hash_string(name));
  return value ? value->pointer : NULL;
}

static void bind(guesser *state, wr_hlsl_node *node) {
  uint64_t name = wr_hash_string(node->text);
  wr_map_value *value = wr_map_insert(state->arena, &state->visible, name);
  WR_PUSH(state->arena, &state->bindings, (binding){name, value->pointer});
  value->pointer = node;
}

static void leave_scope(guesser *state, size_t binding_count) {
  while (state->bindings.count > binding_count) {
    binding last = state->bindings.items[--state->bindings.count];
    wr_map_find(&state->visible, last.name)->pointer = last.hidden;
  }
}

static const wr_hlsl_type *array_of(const guesser *state, const wr_hlsl_type *type, size_t depth) {
  for (; type && depth; depth--) type = wr_hlsl_array_type(state->arena, type, 1);
  return type;
}

static size_t count_stars(const guesser *state, uint32_t first, uint32_t end) {
  size_t count = 0;
  for (uint32_t i = first; i < end; i++)
    count += wr_hlsl_token_is(&state->tree->tokens.items[i], "*");
  return count;
}

static const wr_hlsl_type *of_type(const guesser *state, const wr_hlsl_node *node) {
  wr_hlsl_type own;
  const wr_hlsl_node *named = look_up(state, node->text);
  const wr_hlsl_type *type = wr_dialect_type_from_name(state->tree->dialect, node->text, &own)
                                 ? wr_arena_copy(state->arena, &own, sizeof own)
                             : named ? named->type
                                     : NULL;
  return array_of(state, type,
                  node->children.count ? wr_hlsl_child(node, 0)->children.count
                                       : count_stars(state, node->first, node->end));
}

static const wr_hlsl_type *of_struct(const guesser *state, const wr_hlsl_node *node) {
  wr_hlsl_nodes members = {0};
  WR_FOREACH(declaration, &node->children) {
    WR_FOREACH(member, &(*declaration)->children) {
      if ((*member)->kind == WR_HLSL_VARIABLE && (*member)->type)
        WR_PUSH(state->arena, &members, *member);
    }
  }
  return wr_hlsl_struct_type(state->arena, node->text, members);
}

// The shape of the operand with most components, and the highest scalar of all.
static const wr_hlsl_type *widest(const guesser *state, wr_hlsl_nodes operands) {
  const wr_hlsl_type *shape = NULL;
  wr_hlsl_scalar scalar = WR_HLSL_BOOL;
  WR_FOREACH(operand, &operands) {
    const wr_hlsl_type *type = (*operand)->type;
    if (!type || !wr_hlsl_type_is_numeric(type)) continue;
    if (!shape || type->slot_count > shape->slot_count) shape = type;
    scalar = WR_MAX(scalar, type->scalar);
  }
  return shape ? wr_hlsl_type_with_scalar(state->arena, shape, scalar) : NULL;
}

static const wr_hlsl_type *of_binary(const guesser *state, const wr_hlsl_node *node) {
  const wr_hlsl_type *left = wr_hlsl_child(node, 0)->type, *right = wr_hlsl_child(node, 1)->type;
  if (*node->text == ',') return right;
  if (wr_hlsl_word_in(node->text, "== != < > <= >= && || ^^"))
    return wr_hlsl_scalar_type(WR_HLSL_BOOL);
  if (left && right && wr_hlsl_is_matrix(left) && right->shape == WR_HLSL_SHAPE_VECTOR)
    return wr_hlsl_vector_type(state->arena, left->scalar, left->columns);
  if (left && right && left->shape == WR_HLSL_SHAPE_VECTOR) return left;
  return left && left->element ? left : widest(state, node->children);
}

static const wr_hlsl_type *part_of(const guesser *state, const wr_hlsl_type *whole) {
  if (!whole || !wr_hlsl_type_is_numeric(whole)) return whole ? whole->element : NULL;
  return wr_hlsl_vector_type(state->arena, whole->scalar, whole->rows > 1 ? whole->columns : 1);
}

static const wr_hlsl_type *of_member(const guesser *state, const wr_hlsl_node *node) {
  const wr_hlsl_type *whole = wr_hlsl_child(node, 0)->type;
  if (!whole) return NULL;
  if (whole->element) whole = whole->element;
  WR_FOREACH(member, &whole->members) {
    if (wr_hlsl_text_is(*member, node->text)) return (*member)->type;
  }
  size_t count = strlen(node->text);
  if (state->tree->dialect == WR_DIALECT_OPENCL && *node->text == 's') count--;
  return wr_hlsl_type_is_numeric(whole) && count && count <= 4
             ? wr_hlsl_vector_type(state->arena, whole->scalar, (uint32_t)count)
             : NULL;
}

static size_t fitting_arguments(const wr_hlsl_node *function, const wr_hlsl_node *call) {
  size_t count = 0;
  for (size_t i = 0; i < call->children.count; i++) {
    const wr_hlsl_type *taken = wr_hlsl_parameter(function, i)->type;
    const wr_hlsl_type *given = wr_hlsl_child(call, i)->type;
    count += taken && given && wr_hlsl_types_equal(taken, given);
  }
  return count;
}

// Of overloads that fit as well, the last; and a definition before its prototype.
static const wr_hlsl_type *of_call(const guesser *state, wr_hlsl_node *call) {
  size_t best = 0;
  WR_FOREACH(function, &state->functions) {
    if (!wr_hlsl_text_is(*function, call->text) ||
        wr_hlsl_parameter_count(*function) != call->children.count)
      continue;
    size_t fit = 2 * fitting_arguments(*function, call) + ((*function)->declaration != NULL);
    if (fit >= best) call->declaration = *function;
    best = WR_MAX(best, fit);
  }
  if (call->declaration) return call->declaration->type;
  const wr_hlsl_type *known = built_in_type(state, call->text);
  return known ? known : widest(state, call->children);
}

static const wr_hlsl_type *of_name(const guesser *state, wr_hlsl_node *node) {
  wr_hlsl_node *variable = look_up(state, node->text);
  node->reads.locals = 1;
  if (!variable || variable->kind != WR_HLSL_VARIABLE) return built_in_type(state, node->text);
  node->declaration = variable;
  return variable->type;
}

static const wr_hlsl_type *of_expression(const guesser *state, wr_hlsl_node *node) {
  const wr_hlsl_type *first = node->children.count ? wr_hlsl_child(node, 0)->type : NULL;
  wr_hlsl_literal literal;
  switch (node->kind) {
  case WR_HLSL_LITERAL:
    return wr_hlsl_literal_read(node->text, &literal) ? wr_hlsl_scalar_type(literal.scalar) : NULL;
  case WR_HLSL_NAME: return of_name(state, node);
  case WR_HLSL_UNARY:
    return *node->text == '*' ? part_of(state, first) : array_of(state, first, *node->text == '&');
  case WR_HLSL_BINARY: return of_binary(state, node);
  case WR_HLSL_CONDITIONAL: return wr_hlsl_child(node, 1)->type;
  case WR_HLSL_CALL: return of_call(state, node);
  case WR_HLSL_METHOD: return wr_hlsl_scalar_type(WR_HLSL_INT);
  case WR_HLSL_MEMBER: return of_member(state, node);
  case WR_HLSL_INDEX: return part_of(state, first);
  case WR_HLSL_INITIALIZER: return NULL;
  default: return first;
  }
}

static const wr_hlsl_type *of_variable(const guesser *state, const wr_hlsl_node *variable) {
  const wr_hlsl_node *sizes = wr_hlsl_child(variable, WR_HLSL_SIZES);
  return array_of(state, wr_hlsl_child(variable->parent, WR_HLSL_BASE_TYPE)->type,
                  sizes->children.count + count_stars(state, variable->first, sizes->first));
}

// The members of an interface block without a name of its own stay in scope after it.
static bool is_scope(const guesser *state, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_STRUCT)
    return node->parent->children.count > WR_HLSL_CONTENTS ||
           wr_hlsl_word_in(state->tree->tokens.items[node->first].text, "struct union");
  return node->kind == WR_HLSL_BLOCK || node->kind == WR_HLSL_LOOP ||
         node->kind == WR_HLSL_FUNCTION;
}

static void visit(guesser *state, wr_hlsl_node *node) {
  size_t outer_bindings = state->bindings.count;
  WR_FOREACH(child, &node->children) {
    visit(state, *child);
    node->reads.locals |= (*child)->reads.locals;
  }
  if (is_scope(state, node)) leave_scope(state, outer_bindings);
  if (wr_hlsl_is_expression(node)) node->type = of_expression(state, node);
  if (node->kind == WR_HLSL_TYPE) node->type = of_type(state, node);
  if (node->kind == WR_HLSL_STRUCT) node->type = of_struct(state, node);
  if (node->kind == WR_HLSL_VARIABLE) node->type = of_variable(state, node);
  if (node->kind == WR_HLSL_FUNCTION) node->type = wr_hlsl_child(node, WR_HLSL_BASE_TYPE)->type;
  if (node->kind == WR_HLSL_STRUCT || node->kind == WR_HLSL_VARIABLE) bind(state, node);
}

void wr_tree_guess_types(wr_arena *arena, wr_hlsl_tree *tree) {
  guesser state = {arena, tree};
  WR_FOREACH(each, &tree->root->children) {
    wr_hlsl_node *node = *each;
    if (node->kind != WR_HLSL_FUNCTION) continue;
    if (wr_hlsl_is_present(wr_hlsl_child(node, WR_HLSL_BODY))) node->declaration = node;
    WR_PUSH(arena, &state.functions, node);
  }
  visit(&state, tree->root);
}
