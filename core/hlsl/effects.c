// What expressions read and write. HLSL leaves open the order in which operands are evaluated, so
// one whose operands write what other operands touch has no single meaning.
#include "core/hlsl/checking.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/intrinsics.h"

typedef struct {
  wr_hlsl_variable_set reads, writes;
} effects;

const wr_hlsl_node *wr_hlsl_root_variable(const wr_hlsl_node *expression) {
  while (wr_hlsl_is_access(expression)) expression = wr_hlsl_child(expression, 0);
  return expression->kind == WR_HLSL_NAME ? expression->declaration : NULL;
}

// A bit for each slot that a swizzle picks, or 0 for anything else.
static uint32_t swizzled_slots(const wr_hlsl_node *place) {
  place = wr_hlsl_without_parentheses(place);
  uint32_t slots[4], picked = 0;
  if (place->kind != WR_HLSL_MEMBER || place->declaration) return 0;
  for (uint32_t i = wr_hlsl_swizzle(wr_hlsl_child(place, 0)->type, place->text, slots); i--;)
    picked |= 1U << slots[i];
  return picked;
}

static bool repeats_a_component(const wr_hlsl_node *member) {
  return !member->declaration &&
         (uint32_t)__builtin_popcount(swizzled_slots(member)) < member->type->slot_count;
}

bool wr_hlsl_is_assignable(const wr_hlsl_node *expression) {
  if (!expression->type) return false;
  for (; wr_hlsl_is_access(expression); expression = wr_hlsl_child(expression, 0)) {
    const wr_hlsl_resource_kind *resource = wr_hlsl_child(expression, 0)->type->resource;
    if (resource && expression->kind != WR_HLSL_GROUP) return resource->is_writable;
    if (expression->kind == WR_HLSL_MEMBER && repeats_a_component(expression)) return false;
  }
  return expression->kind == WR_HLSL_NAME &&
         !(expression->declaration->flags & WR_HLSL_IS_READ_ONLY);
}

static void add(wr_hlsl_variable_set *set, wr_hlsl_variable_set more) {
  set->globals |= more.globals;
  set->locals |= more.locals;
}

static bool meet(wr_hlsl_variable_set first, wr_hlsl_variable_set second) {
  return first.globals & second.globals || first.locals & second.locals;
}

// A handle that has been copied may stand for any resource.
static wr_hlsl_variable_set contents_of(const wr_hlsl_node *place) {
  const wr_hlsl_node *variable = wr_hlsl_root_variable(place);
  wr_hlsl_variable_set contents = {UINT64_MAX, 0};
  if (!variable)
    return place->type->shape == WR_HLSL_SHAPE_STRUCT &&
                   !wr_hlsl_is_access(wr_hlsl_without_parentheses(place)) &&
                   !wr_hlsl_type_has_resource(place->type)
               ? (wr_hlsl_variable_set){0}
               : contents;
  if (variable->flags & WR_HLSL_IS_BOUND || !wr_hlsl_type_has_resource(variable->type))
    contents.globals = 0;
  if (!(variable->flags & WR_HLSL_IS_CONSTANT)) add(&contents, variable->reads);
  return contents;
}

static effects effects_of(const wr_hlsl_node *node) { return (effects){node->reads, node->writes}; }

// Those of finding a place, without reading it.
static effects effects_of_address(const wr_hlsl_node *place) {
  effects found = {.writes = place->writes};
  for (; wr_hlsl_is_access(place); place = wr_hlsl_child(place, 0))
    if (place->kind == WR_HLSL_INDEX) add(&found.reads, wr_hlsl_child(place, 1)->reads);
  if (place->kind != WR_HLSL_NAME) add(&found.reads, place->reads);
  return found;
}

static void add_unordered(wr_hlsl_node *node, effects operand) {
  node->depends_on_order |= meet(node->writes, operand.reads) ||
                            meet(node->writes, operand.writes) || meet(node->reads, operand.writes);
  add(&node->reads, operand.reads);
  add(&node->writes, operand.writes);
}

static size_t depth_of(const wr_hlsl_node *place) {
  place = wr_hlsl_without_parentheses(place);
  return wr_hlsl_is_access(place) ? 1 + depth_of(wr_hlsl_child(place, 0)) : 0;
}

static bool select_other_parts(const wr_hlsl_node *first, const wr_hlsl_node *second) {
  int64_t one, other;
  if (first->kind != second->kind || swizzled_slots(wr_hlsl_child(first, 0)) ||
      swizzled_slots(wr_hlsl_child(second, 0)) ||
      !wr_hlsl_types_equal(wr_hlsl_child(first, 0)->type, wr_hlsl_child(second, 0)->type))
    return false;
  if (first->kind == WR_HLSL_INDEX)
    return wr_hlsl_fold_integer(wr_hlsl_child(first, 1), &one) &&
           wr_hlsl_fold_integer(wr_hlsl_child(second, 1), &other) && one != other;
  return first->declaration != second->declaration ||
         (!first->declaration && !(swizzled_slots(first) & swizzled_slots(second)));
}

// Whether two places are sure to be different parts of one variable, as `v.x` and `v.y` are.
static bool lie_apart(const wr_hlsl_node *first, const wr_hlsl_node *second) {
  const wr_hlsl_node *root = wr_hlsl_root_variable(first);
  if (!root || root != wr_hlsl_root_variable(second) ||
      (!(root->flags & WR_HLSL_IS_BOUND) && wr_hlsl_type_has_resource(root->type)))
    return false;
  for (size_t one = depth_of(first), other = depth_of(second); one && other;) {
    first = wr_hlsl_without_parentheses(first);
    second = wr_hlsl_without_parentheses(second);
    size_t level = WR_MAX(one, other);
    if (one == other && select_other_parts(first, second)) return true;
    if (one == level) one--, first = wr_hlsl_child(first, 0);
    if (other == level) other--, second = wr_hlsl_child(second, 0);
  }
  return false;
}

static bool overlap(const wr_hlsl_node *first, const wr_hlsl_node *second) {
  return meet(contents_of(first), contents_of(second)) && !lie_apart(first, second);
}

static bool may_write(const wr_hlsl_node *node, const wr_hlsl_node *place) {
  wr_hlsl_variable_set contents = contents_of(place);
  if (!meet(node->writes, contents)) return false;
  if (node->kind == WR_HLSL_CALL) {
    if (node->declaration ? node->declaration->writes.globals & contents.globals
                          : wr_hlsl_intrinsic_has_effect(node->intrinsic))
      return true;
  } else if (node->kind == WR_HLSL_STEP || node->kind == WR_HLSL_ASSIGNMENT) {
    if (overlap(wr_hlsl_child(node, 0), place)) return true;
  } else if (node->kind == WR_HLSL_CONSTRUCTOR || wr_hlsl_is_call(node)) {
    return true;
  }
  for (size_t i = 0; i < node->children.count; i++) {
    const wr_hlsl_node *operand = wr_hlsl_child(node, i);
    bool is_result =
        node->kind == WR_HLSL_CALL && wr_hlsl_argument_direction(node, i) & WR_HLSL_IS_OUT;
    if ((is_result && overlap(operand, place)) || may_write(operand, place)) return true;
  }
  return false;
}

static void note_assignment(wr_hlsl_node *node) {
  const wr_hlsl_node *target = wr_hlsl_child(node, 0);
  wr_hlsl_variable_set contents = contents_of(target);
  add_unordered(node, wr_hlsl_text_is(node, "=") ? effects_of_address(target) : effects_of(target));
  if (node->kind == WR_HLSL_ASSIGNMENT) add_unordered(node, effects_of(wr_hlsl_child(node, 1)));
  WR_FOREACH(operand, &node->children) node->depends_on_order |= may_write(*operand, target);
  add(&node->writes, contents);
}

// The evaluator copies a struct in and out, which is wrong if anything else touches it meanwhile.
static void note_object(wr_hlsl_node *call) {
  wr_hlsl_variable_set contents = contents_of(wr_hlsl_child(call, 0));
  const wr_hlsl_node *method = call->declaration;
  bool is_written = method && method->flags & WR_HLSL_IS_OUT;
  call->depends_on_order |= method && (meet(call->writes, contents) ||
                                       (is_written && method->reads.globals & contents.globals));
  add(&call->reads, contents);
  if (is_written) add(&call->writes, contents);
}

static void note_call(wr_hlsl_node *node) {
  wr_hlsl_nodes arguments = wr_hlsl_arguments(node);
  wr_hlsl_variable_set results = {0};
  if (wr_hlsl_has_object(node)) add_unordered(node, effects_of_address(wr_hlsl_child(node, 0)));
  for (size_t i = 0; i < arguments.count; i++) {
    const wr_hlsl_node *argument = arguments.items[i];
    uint32_t direction = wr_hlsl_argument_direction(node, i);
    add_unordered(node,
                  direction & WR_HLSL_IS_IN ? effects_of(argument) : effects_of_address(argument));
    if (!(direction & WR_HLSL_IS_OUT)) continue;
    // The order in which results are copied back is open too.
    for (size_t j = 0; j < i && meet(results, contents_of(argument)); j++)
      node->depends_on_order |= wr_hlsl_argument_direction(node, j) & WR_HLSL_IS_OUT &&
                                overlap(arguments.items[j], argument);
    add(&results, contents_of(argument));
  }
  add(&node->writes, results);
  if (node->declaration) {
    node->reads.globals |= node->declaration->reads.globals;
    node->writes.globals |= node->declaration->writes.globals;
  }
  if (wr_hlsl_has_object(node)) note_object(node);
  // Other lanes make it no constant.
  if (node->intrinsic && node->intrinsic->role == WR_HLSL_WAVE)
    node->reads.globals |= UINT64_C(1) << 63;
  if (!node->intrinsic || !wr_hlsl_intrinsic_has_effect(node->intrinsic)) return;
  if (node->kind == WR_HLSL_METHOD)
    add(&node->writes, contents_of(wr_hlsl_child(node, 0)));
  else if (node->intrinsic->role != WR_HLSL_ATOMIC)
    node->writes.globals = UINT64_MAX;
}

bool wr_hlsl_short_circuits(const wr_hlsl_program *program, const wr_hlsl_node *node) {
  bool is_choice = node->kind == WR_HLSL_CONDITIONAL ||
                   (node->kind == WR_HLSL_BINARY && wr_hlsl_word_in(node->text, "&& ||"));
  return program->tree->version >= 2021 && is_choice && node->operand_type->slot_count == 1;
}

void wr_hlsl_note_effects(const wr_hlsl_program *program, wr_hlsl_node *node) {
  if (wr_hlsl_is_call(node) || node->kind == WR_HLSL_CONSTRUCTOR) {
    note_call(node);
    return;
  }
  switch (node->kind) {
  case WR_HLSL_NAME: node->reads = contents_of(node); return;
  case WR_HLSL_STEP:
  case WR_HLSL_ASSIGNMENT: note_assignment(node); return;
  default: break;
  }
  WR_FOREACH(child, &node->children) add_unordered(node, effects_of(*child));
  if ((node->kind == WR_HLSL_BINARY && *node->text == ',') || wr_hlsl_short_circuits(program, node))
    node->depends_on_order = false;
}
