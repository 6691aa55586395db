#include "core/hlsl/features.h"

#include "core/base/text.h"
#include "core/hlsl/intrinsics.h"

// By how seldom shaders have it.
typedef enum { NOTHING, EVERYWHERE, COMMON, USUAL, NOTABLE, ODD_TYPE, RARE, FOLDED } rarity;

typedef struct {
  rarity rank;
  const char *name;
  bool is_operation;
  wr_strings traits; // Of an operation's operands.
} feature;

static feature operation(rarity rank, const char *name) { return (feature){rank, name, true}; }

static void add_trait(wr_arena *arena, feature *found, bool applies, const char *trait) {
  if (applies) wr_strings_add_once(arena, &found->traits, trait);
}

// Floats are the plain case.
static void add_scalar(wr_arena *arena, feature *found, const wr_hlsl_type *type) {
  if (!wr_hlsl_type_is_numeric(type)) return;
  bool is_any_integer = wr_hlsl_is_matrix(type) && !wr_hlsl_scalar_is_float(type->scalar);
  add_trait(arena, found, type->scalar != WR_HLSL_FLOAT,
            is_any_integer ? "int" : wr_hlsl_type_name(arena, wr_hlsl_scalar_type(type->scalar)));
}

static void add_arguments(wr_arena *arena, feature *found, const wr_hlsl_node *call) {
  wr_hlsl_nodes arguments = wr_hlsl_arguments(call);
  for (size_t i = 0; i < arguments.count; i++) {
    const wr_hlsl_type *given = arguments.items[i]->type;
    const wr_hlsl_type *taken = wr_hlsl_argument_type(arena, call, i);
    bool is_out = wr_hlsl_argument_direction(call, i) & WR_HLSL_IS_OUT;
    add_trait(arena, found, wr_hlsl_has_effects(arguments.items[i]), "effect");
    add_trait(arena, found, is_out && !wr_hlsl_types_equal(given, taken), "converted-out");
    add_trait(arena, found, given->slot_count > taken->slot_count, "truncated");
  }
}

static rarity rarity_of(const wr_hlsl_intrinsic *intrinsic) {
  bool only_moves = intrinsic->role == WR_HLSL_LOAD || intrinsic->role == WR_HLSL_STORE;
  // A store or an atomic may be just how a wrong value gets out.
  return only_moves ? EVERYWHERE : wr_hlsl_intrinsic_has_effect(intrinsic) ? USUAL : RARE;
}

// Those that work on each component are all spread over a matrix by the same code.
static bool is_spread_over_matrix(const wr_hlsl_node *call) {
  const wr_hlsl_intrinsic *intrinsic = call->intrinsic;
  return !intrinsic->resources && wr_hlsl_is_matrix(call->operand_type) &&
         intrinsic->role != WR_HLSL_PRODUCT && intrinsic->shapes >> WR_HLSL_SHAPE_SCALAR & 1 &&
         *intrinsic->signature != 'B';
}

// Intrinsics that differ only in a type, a count or an operator share their code.
static const char *name_of(const wr_hlsl_intrinsic *intrinsic) {
  if (intrinsic->role == WR_HLSL_ATOMIC && intrinsic->operations[1]) return "atomic-update";
  if (intrinsic->resources && intrinsic->columns > 1)
    return intrinsic->role == WR_HLSL_LOAD ? "LoadN" : "StoreN";
  if (intrinsic->operations[0] == WR_OP_Identity) return "bitcast";
  return *intrinsic->signature == 'B' ? "any-or-all" : intrinsic->name;
}

static feature of_call(wr_arena *arena, const wr_hlsl_node *call) {
  const wr_hlsl_intrinsic *intrinsic = call->intrinsic;
  feature found = intrinsic ? operation(rarity_of(intrinsic), name_of(intrinsic))
                            : operation(USUAL, call->kind == WR_HLSL_METHOD ? "method"
                                               : wr_hlsl_has_object(call)   ? "operator"
                                                                            : "call");
  add_arguments(arena, &found, call);
  if (found.traits.count) found.rank = RARE;
  if (!intrinsic || intrinsic->resources || found.traits.count) return found;
  if (is_spread_over_matrix(call))
    found.name =
        call->children.count == 1 ? WR_HLSL_FAMILY "unary-intrinsic" : WR_HLSL_FAMILY "intrinsic";
  const wr_hlsl_type *type = call->operand_type;
  WR_FOREACH(argument, &call->children)
    if (intrinsic->role == WR_HLSL_PRODUCT && wr_hlsl_is_matrix((*argument)->type))
      type = (*argument)->type;
  add_trait(arena, &found, wr_hlsl_is_matrix(type), "matrix");
  if (!wr_hlsl_intrinsic_has_effect(intrinsic) && *intrinsic->signature != 'B')
    add_scalar(arena, &found, type);
  return found;
}

// Operators that a compiler treats alike have one name.
static const char *operator_name(wr_arena *arena, const wr_hlsl_node *node, bool is_on_matrix) {
  static const char *const families[][2] = {{"+ - /", "arithmetic"},
                                            {"& | ^ ~", "bitwise"},
                                            {"<< >>", "shift"},
                                            {"== != < > <= >=", "comparison"},
                                            {"&& || !", "logic"}};
  if (node->kind == WR_HLSL_STEP) return "++";
  if (node->kind == WR_HLSL_CONDITIONAL) return "?:";
  const char *symbol = wr_arena_substring(arena, node->text,
                                          strlen(node->text) - (node->kind == WR_HLSL_ASSIGNMENT));
  for (size_t i = 0; is_on_matrix && i < WR_COUNT_OF(families); i++)
    if (wr_hlsl_word_in(symbol, families[i][0]))
      return wr_arena_format(arena, WR_HLSL_FAMILY "%s", families[i][1]);
  return symbol;
}

static feature of_operator(wr_arena *arena, const wr_hlsl_node *node) {
  bool has_own_type = !node->operand_type || node->kind == WR_HLSL_CONDITIONAL;
  const wr_hlsl_type *type = has_own_type ? node->type : node->operand_type;
  bool is_sign = node->kind == WR_HLSL_UNARY && wr_hlsl_child(node, 0)->kind == WR_HLSL_LITERAL;
  feature found = operation(wr_hlsl_is_matrix(type) ? RARE
                            : is_sign               ? EVERYWHERE
                                                    : COMMON,
                            operator_name(arena, node, wr_hlsl_is_matrix(type)));
  add_trait(arena, &found, wr_hlsl_is_matrix(type), "matrix");
  add_scalar(arena, &found, type);
  return found;
}

static const char *shape_name(const wr_hlsl_type *type) {
  static const char *const names[] = {"void",  "scalar", "vector",  "matrix",
                                      "array", "struct", "resource"};
  return names[type->shape];
}

static feature of_conversion(wr_arena *arena, const wr_hlsl_node *value, const wr_hlsl_type *to) {
  const wr_hlsl_type *from = value->kind == WR_HLSL_INITIALIZER ? NULL : value->type;
  if (!from || wr_hlsl_types_equal(from, to)) return (feature){NOTHING};
  feature found = operation(to->shape >= WR_HLSL_SHAPE_MATRIX ? NOTABLE : EVERYWHERE,
                            wr_arena_format(arena, "%s-to-%s", shape_name(from), shape_name(to)));
  add_trait(arena, &found, wr_hlsl_type_is_numeric(to) && from->scalar != to->scalar, "converted");
  // Reduction leaves such a constant wherever it needs a matrix.
  if (wr_hlsl_is_matrix(to) && !wr_hlsl_is_matrix(from) && !found.traits.count &&
      !wr_hlsl_has_effects(value))
    found.rank = EVERYWHERE;
  return found;
}

static feature of_construction(wr_arena *arena, const wr_hlsl_node *node, wr_hlsl_nodes parts) {
  bool is_list = node->kind == WR_HLSL_INITIALIZER;
  if (!is_list && parts.count == 1) return of_conversion(arena, parts.items[0], node->type);
  feature found = is_list ? operation(USUAL, "initializer") : operation(EVERYWHERE, "constructor");
  WR_FOREACH(part, &parts) add_trait(arena, &found, wr_hlsl_is_matrix((*part)->type), "matrix");
  if (found.traits.count) found.rank = USUAL;
  return found;
}

static feature of_member(wr_arena *arena, const wr_hlsl_node *node) {
  if (node->declaration)
    return (feature){node->declaration->bit_width ? ODD_TYPE : NOTHING, "bit-field"};
  if (!wr_hlsl_is_matrix(wr_hlsl_child(node, 0)->type)) return operation(EVERYWHERE, "swizzle");
  if (node->type->slot_count == 1) return operation(COMMON, "matrix-element");
  feature found = operation(RARE, "matrix-swizzle");
  add_trait(arena, &found,
            node->parent->kind == WR_HLSL_ASSIGNMENT && node == wr_hlsl_child(node->parent, 0),
            "assigned");
  return found;
}

static feature of_variable(wr_arena *arena, const wr_hlsl_node *variable) {
  const wr_hlsl_node *value = wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE);
  feature found = of_conversion(arena, value, variable->type);
  if (found.rank >= NOTABLE) return found;
  if (variable->type->resource && wr_hlsl_enclosing(variable, WR_HLSL_BUFFER))
    return (feature){NOTABLE, "resource-in-cbuffer"};
  if (wr_hlsl_prefix_item(variable, "static")) return (feature){USUAL, "static"};
  if (wr_hlsl_prefix_item(variable, "row_major")) return (feature){NOTABLE, "row_major"};
  if (variable->flags & WR_HLSL_IS_SHARED) return (feature){COMMON, "groupshared"};
  return found;
}

static feature of_name(const wr_hlsl_node *name) {
  const wr_hlsl_node *variable = name->declaration;
  bool is_target = name->parent->kind == WR_HLSL_ASSIGNMENT && !name->parent->text[1] &&
                   name == wr_hlsl_child(name->parent, 0);
  bool reads_zero = !is_target && wr_hlsl_prefix_item(variable, "static") &&
                    !wr_hlsl_is_present(wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE));
  return (feature){reads_zero ? ODD_TYPE : NOTHING, "static-without-value"};
}

static feature of_type(const wr_hlsl_type *type) {
  if (type->resource && type->resource->class == WR_HLSL_CONSTANT_BUFFER)
    return operation(ODD_TYPE, type->resource->name);
  if (!wr_hlsl_type_is_numeric(type)) return (feature){NOTHING};
  if (wr_hlsl_is_matrix(type) && (type->rows == 1 || type->columns == 1))
    return (feature){ODD_TYPE, "thin-matrix"};
  if (wr_hlsl_is_matrix(type) && !wr_hlsl_scalar_is_float(type->scalar))
    return (feature){ODD_TYPE, "integer-matrix"};
  return (feature){NOTHING};
}

static feature feature_of(wr_arena *arena, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_SWITCH || node->kind == WR_HLSL_LOOP)
    return (feature){USUAL, node->text};
  if (!node->type || node->problem) return (feature){NOTHING};
  if (wr_hlsl_is_expression(node) && wr_hlsl_is_call(node)) return of_call(arena, node);
  switch (node->kind) {
  case WR_HLSL_TYPE: return of_type(node->type);
  case WR_HLSL_VARIABLE: return of_variable(arena, node);
  case WR_HLSL_NAME: return of_name(node);
  case WR_HLSL_ASSIGNMENT:
    return node->text[1] ? of_operator(arena, node)
                         : of_conversion(arena, wr_hlsl_child(node, 1), node->type);
  case WR_HLSL_UNARY:
  case WR_HLSL_STEP:
  case WR_HLSL_BINARY:
  case WR_HLSL_CONDITIONAL: return of_operator(arena, node);
  case WR_HLSL_CAST: return of_conversion(arena, wr_hlsl_child(node, 2), node->type);
  case WR_HLSL_CONSTRUCTOR: return of_construction(arena, node, wr_hlsl_arguments(node));
  case WR_HLSL_INITIALIZER: return of_construction(arena, node, node->children);
  case WR_HLSL_MEMBER: return of_member(arena, node);
  default: return (feature){NOTHING};
  }
}

typedef struct {
  wr_arena *arena;
  wr_hlsl_depth depth;
  rarity rank;
  wr_strings marks; // Those of that rank.
} collection;

static bool has_operand_with_effects(const wr_hlsl_node *node) {
  WR_FOREACH(child, &node->children)
    if (wr_hlsl_has_effects(*child)) return true;
  return false;
}

// Reduction tries a plain number for each constant expression, so in a wrong result one that is
// left was folded wrongly. Values matter to no other failure, unless an intrinsic is folded.
static feature in_failure(const collection *state, const wr_hlsl_node *node) {
  feature found = feature_of(state->arena, node);
  bool values_matter = state->depth == WR_HLSL_AT_ANY_DEPTH;
  if (node->kind == WR_HLSL_NAME && !values_matter) return (feature){NOTHING};
  if (!found.is_operation || found.rank <= EVERYWHERE || found.rank == USUAL) return found;
  bool is_folded = wr_hlsl_is_expression(node) && wr_hlsl_is_constant(node) &&
                   (values_matter || (node->intrinsic && !found.traits.count));
  add_trait(state->arena, &found, is_folded, "constant");
  add_trait(state->arena, &found, values_matter && has_operand_with_effects(node), "effect");
  if (is_folded && values_matter) found.rank = FOLDED;
  return found;
}

static const char *spell(wr_arena *arena, feature found) {
  return found.is_operation ? wr_arena_format(arena, "%s(%s)", found.name,
                                              wr_strings_join(arena, found.traits, ","))
                            : found.name;
}

// Returns the highest rank in the node and its parts.
static rarity collect(collection *state, const wr_hlsl_node *node) {
  rarity inner = NOTHING;
  WR_FOREACH(child, &node->children) {
    rarity rank = collect(state, *child);
    inner = WR_MAX(inner, rank);
  }
  feature found = in_failure(state, node);
  bool counts = found.rank > inner || (state->depth == WR_HLSL_AT_ANY_DEPTH && found.rank < FOLDED);
  if (found.rank > state->rank) *state = (collection){state->arena, state->depth, found.rank};
  if (found.rank && found.rank == state->rank && counts)
    wr_strings_add_once(state->arena, &state->marks, spell(state->arena, found));
  return WR_MAX(inner, found.rank);
}

wr_strings wr_hlsl_constructs(wr_arena *arena, const wr_hlsl_program *program,
                              wr_hlsl_depth depth) {
  collection state = {arena, depth};
  // Without a wrong result there is a message, which says more than an everyday construct does.
  if (collect(&state, program->tree->root) < USUAL && depth == WR_HLSL_INNERMOST)
    return (wr_strings){0};
  wr_strings_sort(state.marks);
  return state.marks;
}

wr_strings wr_hlsl_notable_features(wr_arena *arena, const wr_hlsl_program *program) {
  wr_strings names = {0};
  WR_FOREACH(node, &program->nodes) {
    feature found = feature_of(arena, *node);
    if (found.rank >= USUAL) wr_strings_add_once(arena, &names, found.name);
  }
  return names;
}

void wr_hlsl_list_constructs(wr_arena *arena, const wr_hlsl_program *program, wr_hlsl_depth depth,
                             wr_strings *names, wr_strings *marks) {
  WR_FOREACH(node, &program->nodes) {
    feature found = in_failure(&(collection){arena, depth}, *node);
    // A conversion to a matrix is too common to be a mark, but it is still work to get wrong.
    if (found.rank <= EVERYWHERE && !(found.rank && wr_string_ends_with(found.name, "-to-matrix")))
      continue;
    wr_strings_add_once(arena, names, found.name);
    wr_strings_add_once(arena, marks, spell(arena, found));
  }
}
