// What expressions read and write. HLSL leaves open the order in which operands are evaluated, so
// one whose operands write what other operands touch has no single meaning.
#include "core/hlsl/checking.h"
#include "core/hlsl/intrinsics.h"

typedef struct {
  wr_hlsl_variable_set reads, writes;
} effects;

const wr_hlsl_node *wr_hlsl_root_variable(const wr_hlsl_node *expression) {
  while (wr_hlsl_is_access(expression)) expression = wr_hlsl_child(expression, 0);
  return expression->kind == WR_HLSL_NAME ? expression->declaration : NULL;
}

static bool repeats_a_component(const wr_hlsl_node *member) {
  uint32_t slots[4], seen = 0;
  const wr_hlsl_type *whole = wr_hlsl_child(member, 0)->type;
  uint32_t count = wr_hlsl_type_is_numeric(whole) ? wr_hlsl_swizzle(whole, member->text, slots) : 0;
  for (uint32_t i = 0; i < count; i++) seen |= 1U << slots[i];
  return (uint32_t)__builtin_popcount(seen) < count;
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
  if (!variable) return contents;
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

static void note_assignment(wr_hlsl_node *node) {
  const wr_hlsl_node *target = wr_hlsl_child(node, 0);
  wr_hlsl_variable_set contents = contents_of(target);
  add_unordered(node, wr_hlsl_text_is(node, "=") ? effects_of_address(target) : effects_of(target));
  if (node->kind == WR_HLSL_ASSIGNMENT) add_unordered(node, effects_of(wr_hlsl_child(node, 1)));
  node->depends_on_order |= meet(node->writes, contents);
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
  if (node->kind == WR_HLSL_METHOD) add_unordered(node, effects_of_address(wr_hlsl_child(node, 0)));
  for (size_t i = 0; i < arguments.count; i++) {
    const wr_hlsl_node *argument = arguments.items[i];
    uint32_t direction = wr_hlsl_argument_direction(node, i);
    add_unordered(node,
                  direction & WR_HLSL_IS_IN ? effects_of(argument) : effects_of_address(argument));
    if (!(direction & WR_HLSL_IS_OUT)) continue;
    // The order in which results are copied back is open too.
    node->depends_on_order |= meet(results, contents_of(argument));
    add(&results, contents_of(argument));
  }
  add(&node->writes, results);
  if (node->declaration) {
    node->reads.globals |= node->declaration->reads.globals;
    node->writes.globals |= node->declaration->writes.globals;
  }
  if (node->kind == WR_HLSL_METHOD) note_object(node);
  if (!node->intrinsic || !wr_hlsl_intrinsic_has_effect(node->intrinsic)) return;
  if (node->kind == WR_HLSL_METHOD)
    add(&node->writes, contents_of(wr_hlsl_child(node, 0)));
  else if (node->intrinsic->role != WR_HLSL_ATOMIC)
    node->writes.globals = UINT64_MAX;
}

void wr_hlsl_note_effects(wr_hlsl_node *node) {
  switch (node->kind) {
  case WR_HLSL_NAME: node->reads = contents_of(node); return;
  case WR_HLSL_STEP:
  case WR_HLSL_ASSIGNMENT: note_assignment(node); return;
  case WR_HLSL_CONSTRUCTOR:
  case WR_HLSL_CALL:
  case WR_HLSL_METHOD: note_call(node); return;
  default: break;
  }
  WR_FOREACH(child, &node->children) add_unordered(node, effects_of(*child));
  if (node->kind == WR_HLSL_BINARY && *node->text == ',') node->depends_on_order = false;
}
