// Gives a tree its types, ties names to declarations and works out what each expression reads and
// writes. It is no compiler: where it cannot follow, it notes a problem in the node and goes on.
#pragma once

#include "core/hlsl/types.h"

typedef enum {
  WR_HLSL_IS_STATIC = 1 << 0, // It lies among the statics; otherwise in its function's frame.
  WR_HLSL_IS_SHARED = 1 << 1,
  WR_HLSL_IS_BOUND = 1 << 2,     // A resource or cbuffer that the pipeline supplies.
  WR_HLSL_IS_IN_BUFFER = 1 << 3, // A member of the cbuffer that is its `declaration`.
  WR_HLSL_IS_READ_ONLY = 1 << 4,
  WR_HLSL_IS_CONSTANT = 1 << 5, // Its value is known when compiling,
  WR_HLSL_IS_FOLDED = 1 << 6,   // and is `folded_value`.
  WR_HLSL_IS_IN = 1 << 7,
  WR_HLSL_IS_OUT = 1 << 8, // On a method: it writes its object.
  WR_HLSL_IS_ROW_MAJOR = 1 << 9,
  WR_HLSL_IS_TYPEDEF = 1 << 10,
  WR_HLSL_IS_UNBOUNDED = 1 << 11, // An array of resources that has as many as the input gives.
} wr_hlsl_flag;

// A bound or groupshared variable has handles among the statics. A static local has one slot more
// than its type, which says that it has been initialised. A function's `slot` is its frame's size.
typedef struct {
  wr_hlsl_tree *tree;
  wr_hlsl_nodes globals; // Variables and cbuffers that have static slots, in order.
  wr_hlsl_nodes functions;
  // Those that were checked: the tree's nodes without its templates, and then their instances.
  wr_hlsl_nodes nodes;
  uint32_t static_slot_count;
  const char *problem; // Something outside all functions that may change what any of them means.
  const char *stage, *entry_point;
} wr_hlsl_program;

// The name of the cbuffer that gathers the uniforms outside any other.
#define WR_HLSL_LOOSE_UNIFORMS "$Globals"

wr_hlsl_program *wr_hlsl_check(wr_arena *arena, wr_hlsl_tree *tree);

// A qualifier or attribute in front of a variable, function or cbuffer; or NULL.
const wr_hlsl_node *wr_hlsl_prefix_item(const wr_hlsl_node *declared, const char *text);
// The variable in which an expression designates a place, or NULL.
const wr_hlsl_node *wr_hlsl_root_variable(const wr_hlsl_node *expression);
bool wr_hlsl_is_assignable(const wr_hlsl_node *expression);
static inline bool wr_hlsl_has_effects(const wr_hlsl_node *expression) {
  return expression->writes.globals || expression->writes.locals;
}
static inline bool wr_hlsl_is_constant(const wr_hlsl_node *expression) {
  return !expression->reads.globals && !expression->reads.locals &&
         !wr_hlsl_has_effects(expression);
}
// Of an argument of a checked call or method: WR_HLSL_IS_IN, WR_HLSL_IS_OUT or both, and the type
// that it is converted to or from.
uint32_t wr_hlsl_argument_direction(const wr_hlsl_node *call, size_t index);
const wr_hlsl_type *wr_hlsl_argument_type(wr_arena *arena, const wr_hlsl_node *call, size_t index);
// Whether it is a `&&`, `||` or `?:` that is sure to skip what it does not need.
bool wr_hlsl_short_circuits(const wr_hlsl_program *program, const wr_hlsl_node *node);
// NULL if the checker could follow everything in the program.
const char *wr_hlsl_first_problem(const wr_hlsl_program *program);
