#include "core/hlsl/features.h"

#include "core/hlsl/intrinsics.h"

typedef enum { NOTHING, FILLER, COMMON, NOTABLE, RARE } rarity;

typedef struct {
  rarity rank;
  const char *name;
} feature;

static bool is_matrix(const wr_hlsl_type *type) {
  return type && type->shape == WR_HLSL_SHAPE_MATRIX;
}

static feature of_call(const wr_hlsl_node *call) {
  if (!call->intrinsic) return (feature){NOTABLE, "call"};
  bool only_moves = call->intrinsic->operations[0] == WR_OP_Identity ||
                    call->intrinsic->role == WR_HLSL_LOAD ||
                    (call->intrinsic->role == WR_HLSL_STORE && call->intrinsic->columns == 1);
  // An atomic may be just how a wrong value gets out.
  bool has_effect = wr_hlsl_intrinsic_has_effect(call->intrinsic);
  return (feature){only_moves ? FILLER : has_effect ? NOTABLE : RARE, call->text};
}

static feature of_operator(wr_arena *arena, const wr_hlsl_node *node) {
  size_t length = strlen(node->text) - (node->kind == WR_HLSL_ASSIGNMENT);
  const wr_hlsl_type *type = node->operand_type ? node->operand_type : node->type;
  if (!length) return (feature){NOTHING};
  const char *name =
      node->kind == WR_HLSL_STEP ? "++" : wr_arena_substring(arena, node->text, length);
  if (is_matrix(type)) return (feature){RARE, wr_arena_format(arena, "matrix%s", name)};
  return (feature){COMMON, name};
}

static feature of_conversion(const wr_hlsl_node *node, const wr_hlsl_node *operand) {
  if (!node->type || !operand->type) return (feature){NOTHING};
  if (is_matrix(node->type) || is_matrix(operand->type)) return (feature){NOTABLE, "matrix-cast"};
  if (!wr_hlsl_type_is_numeric(node->type)) return (feature){NOTABLE, "struct-cast"};
  return (feature){FILLER, "cast"};
}

static feature of_variable(const wr_hlsl_node *variable) {
  bool has_value = wr_hlsl_is_present(wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE));
  if (wr_hlsl_prefix_item(variable, "static"))
    return has_value ? (feature){NOTABLE, "static"} : (feature){RARE, "static-without-value"};
  if (variable->flags & WR_HLSL_IS_SHARED) return (feature){NOTABLE, "groupshared"};
  bool is_stage_output = wr_hlsl_child(variable, WR_HLSL_ANNOTATIONS)->children.count;
  if (variable->flags & WR_HLSL_IS_OUT && !is_stage_output) return (feature){NOTABLE, "out"};
  return (feature){is_matrix(variable->type) ? FILLER : NOTHING, "matrix"};
}

static feature feature_of(wr_arena *arena, const wr_hlsl_node *node) {
  switch (node->kind) {
  case WR_HLSL_CALL:
  case WR_HLSL_METHOD: return of_call(node);
  case WR_HLSL_UNARY:
  case WR_HLSL_STEP:
  case WR_HLSL_BINARY:
  case WR_HLSL_ASSIGNMENT:
  case WR_HLSL_CONDITIONAL: return of_operator(arena, node);
  case WR_HLSL_CAST: return of_conversion(node, wr_hlsl_child(node, 2));
  case WR_HLSL_CONSTRUCTOR: return (feature){FILLER, "constructor"};
  case WR_HLSL_INITIALIZER: return (feature){NOTABLE, "initializer"};
  case WR_HLSL_MEMBER:
    if (is_matrix(wr_hlsl_child(node, 0)->type)) return (feature){NOTABLE, "matrix-swizzle"};
    return (feature){node->declaration ? NOTHING : FILLER, "swizzle"};
  case WR_HLSL_VARIABLE: return of_variable(node);
  case WR_HLSL_SWITCH:
  case WR_HLSL_LOOP: return (feature){NOTABLE, node->text};
  default: return (feature){NOTHING};
  }
}

static wr_strings features_from(wr_arena *arena, const wr_hlsl_program *program, rarity lowest) {
  wr_strings names = {0};
  WR_FOREACH(node, &program->tree->nodes) {
    feature found = feature_of(arena, *node);
    if (found.rank >= lowest && !wr_strings_contain(names, found.name))
      WR_PUSH(arena, &names, found.name);
  }
  return names;
}

wr_strings wr_hlsl_notable_features(wr_arena *arena, const wr_hlsl_program *program) {
  return features_from(arena, program, NOTABLE);
}

wr_strings wr_hlsl_telling_features(wr_arena *arena, const wr_hlsl_program *program) {
  wr_strings names = {0};
  for (rarity lowest = RARE; lowest > NOTHING && !names.count; lowest--)
    names = features_from(arena, program, lowest);
  return names;
}
