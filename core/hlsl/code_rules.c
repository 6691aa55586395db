// The rules for statements and expressions.
#include "core/base/text.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/inspection.h"
#include "core/hlsl/intrinsics.h"

static const char *jump(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  bool has_value = wr_hlsl_is_present(wr_hlsl_child(node, 0));
  if (wr_hlsl_text_is(node, "return"))
    return has_value == (wr_hlsl_enclosing(node, WR_HLSL_FUNCTION)->type->slot_count > 0)
               ? NULL
               : "a return without a value";
  bool has_target = wr_hlsl_text_is(node, "discard")
                        ? wr_hlsl_in_stage(state, "frag")
                        : wr_hlsl_enclosing(node, WR_HLSL_LOOP) ||
                              (*node->text == 'b' && wr_hlsl_enclosing(node, WR_HLSL_SWITCH));
  return has_target && !has_value ? NULL : "a jump out of place";
}

static const char *label(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  int64_t value = INT64_MAX;
  bool has_value = wr_hlsl_is_present(wr_hlsl_child(node, 0));
  if (has_value != wr_hlsl_text_is(node, "case") ||
      (has_value && !wr_hlsl_fold_integer(wr_hlsl_child(node, 0), &value)))
    return "a label that is no constant";
  return wr_hlsl_is_repeated(state, node->parent,
                             wr_arena_format(state->arena, "%lld", (long long)value))
             ? "a label used twice"
             : NULL;
}

static const char *selection(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  (void)state;
  wr_hlsl_nodes items = wr_hlsl_child(node, 1)->children;
  bool has_declared = false;
  WR_FOREACH(item, &items) {
    if (has_declared && (*item)->kind == WR_HLSL_LABEL) return "a jump past a declaration";
    has_declared |= (*item)->kind == WR_HLSL_DECLARATION;
  }
  return items.count && (items.items[0]->kind != WR_HLSL_LABEL ||
                         items.items[items.count - 1]->kind == WR_HLSL_LABEL)
             ? "a statement without a label, or a label without a statement"
             : NULL;
}

static const char *constructor(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  (void)state;
  wr_hlsl_nodes arguments = wr_hlsl_arguments(node);
  if (arguments.count > 1) return NULL;
  if (arguments.items[0]->type->slot_count != node->type->slot_count)
    return "a constructor with too few values";
  // As in C++, `int(x);` declares x.
  const wr_hlsl_node *statement = wr_hlsl_enclosing(node, WR_HLSL_STATEMENT);
  return statement && statement->first == node->first && wr_hlsl_root_variable(arguments.items[0])
             ? "a constructor that reads as a declaration"
             : NULL;
}

// A cast, as of 0 to a vector, hides nothing.
static bool is_zero(const wr_hlsl_node *node) {
  node = wr_hlsl_without_parentheses(node);
  if (node->kind == WR_HLSL_CAST) return is_zero(wr_hlsl_child(node, 2));
  int64_t value;
  return wr_hlsl_fold_integer(node, &value) && !value;
}

static const char *operation(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  if (wr_hlsl_states_2021(state) && wr_hlsl_word_in(node->text, "&& ||") &&
      node->type->shape != WR_HLSL_SHAPE_SCALAR)
    return "logic on vectors, which needs and() or or() in HLSL 2021";
  if (node->kind == WR_HLSL_ASSIGNMENT && node->type->scalar == WR_HLSL_BOOL &&
      !strchr("=&|^", *node->text))
    return "arithmetic on a bool in place";
  if (!strchr("/%", *node->text)) return NULL;
  wr_hlsl_scalar scalar = node->operand_type->scalar;
  if (*node->text == '%' && scalar == WR_HLSL_DOUBLE) return "a remainder of doubles";
  return !wr_hlsl_scalar_is_float(scalar) && is_zero(wr_hlsl_child(node, 1))
             ? "an integer division by zero"
             : NULL;
}

static const char *conditional(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  if (wr_hlsl_states_2021(state) && wr_hlsl_child(node, 0)->type->shape != WR_HLSL_SHAPE_SCALAR)
    return "a choice by a vector, which needs select() in HLSL 2021";
  return wr_hlsl_type_is_numeric(node->type) ? NULL
                                             : "a choice between structs, arrays or resources";
}

// Compilers fold far more than we do, so any other constant must show its range in its form.
static bool is_surely_below(const wr_hlsl_node *constant, int64_t length) {
  int64_t value;
  if (wr_hlsl_fold_integer(constant, &value)) return value >= 0 && value < length;
  constant = wr_hlsl_without_parentheses(constant);
  return constant->kind == WR_HLSL_BINARY && *constant->text == '%' &&
         constant->type->scalar == WR_HLSL_UINT &&
         wr_hlsl_fold_integer(wr_hlsl_child(constant, 1), &value) && value > 0 && value <= length;
}

static const char *subscript(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  (void)state;
  const wr_hlsl_type *whole = wr_hlsl_child(node, 0)->type;
  const wr_hlsl_node *index = wr_hlsl_child(node, 1);
  if (index->type->slot_count != node->operand_type->slot_count ||
      (index->type->shape == WR_HLSL_SHAPE_SCALAR) != (index->type->slot_count == 1))
    return "an index of another shape";
  if (!wr_hlsl_is_constant(index) || index->type->slot_count > 1 ||
      (whole->resource && index->type->scalar == WR_HLSL_UINT))
    return NULL;
  int64_t length = whole->resource ? INT32_MAX : whole->slot_count / node->type->slot_count;
  return is_surely_below(index, length) ? NULL : "a constant index that may be out of range";
}

static const char *own_call(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  wr_hlsl_nodes arguments = wr_hlsl_arguments(node);
  for (size_t i = 0; i < arguments.count; i++) {
    if (wr_hlsl_argument_direction(node, i) & WR_HLSL_IS_OUT &&
        arguments.items[i]->type->slot_count !=
            wr_hlsl_argument_type(state->arena, node, i)->slot_count)
      return "an out argument of another size";
  }
  return NULL;
}

static bool can_sample(const wr_hlsl_node *node) {
  const wr_hlsl_resource_kind *texture = wr_hlsl_child(node, 0)->type->resource;
  wr_hlsl_node *const *arguments = wr_hlsl_arguments(node).items;
  const wr_hlsl_resource_kind *sampler = arguments[0]->type->resource;
  return !wr_string_starts_with(node->text, "Gather") && sampler &&
         !strcmp(sampler->name, "SamplerState") && !texture->is_writable &&
         !strstr(node->text, "Cmp") && node->type->scalar == WR_HLSL_FLOAT &&
         arguments[1]->type->slot_count == texture->axes;
}

static const char *call(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  const wr_hlsl_intrinsic *intrinsic = node->intrinsic;
  if (!intrinsic) return own_call(state, node);
  if (!wr_hlsl_states_2021(state) && wr_hlsl_word_in(node->text, "and or select"))
    return "an intrinsic of HLSL 2021";
  bool needs_neighbours = intrinsic->role == WR_HLSL_DERIVATIVE ||
                          intrinsic->role == WR_HLSL_CLIP ||
                          wr_hlsl_word_in(node->text, "Sample SampleBias");
  if ((needs_neighbours && !wr_hlsl_in_stage(state, "frag")) ||
      (intrinsic->role == WR_HLSL_BARRIER && !wr_hlsl_in_stage(state, "comp")))
    return "an intrinsic of another stage";
  if (intrinsic->role == WR_HLSL_SAMPLE && !can_sample(node))
    return "a sample with these arguments";
  if (intrinsic->role != WR_HLSL_ATOMIC || intrinsic->resources) return NULL;
  const wr_hlsl_node *root = wr_hlsl_root_variable(wr_hlsl_child(node, 0));
  return root && root->flags & (WR_HLSL_IS_SHARED | WR_HLSL_IS_BOUND)
             ? NULL
             : "an atomic operation on memory that is not shared";
}

wr_hlsl_rule *wr_hlsl_code_rule(const wr_hlsl_node *node) {
  static wr_hlsl_rule *const rules[WR_HLSL_INITIALIZER + 1] = {
      [WR_HLSL_SWITCH] = selection,
      [WR_HLSL_LABEL] = label,
      [WR_HLSL_JUMP] = jump,
      [WR_HLSL_BINARY] = operation,
      [WR_HLSL_ASSIGNMENT] = operation,
      [WR_HLSL_CONSTRUCTOR] = constructor,
      [WR_HLSL_INDEX] = subscript,
      [WR_HLSL_CONDITIONAL] = conditional,
  };
  return wr_hlsl_is_expression(node) && wr_hlsl_is_call(node) ? call : rules[node->kind];
}
