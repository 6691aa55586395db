// What the passes over the tree of HLSL, GLSL or OpenCL C share. A pass is shown each node, outer
// ones first and from the end of the file to its start, so that a use goes before its declaration
// is tried.
#pragma once

#include "core/hlsl/checker.h"
#include "core/hlsl/dialects.h"
#include "core/hlsl/printer.h"
#include "reducer/pass.h"

typedef struct {
  wr_arena *arena;
  const wr_attempt *attempt;
  const wr_hlsl_tree *tree;
  const wr_witness *witness; // Of a wrong result; NULL for any other failure.
  wr_hlsl_edits edits;
  wr_map mentions;   // For each word, how often it stands outside what has been cut.
  const char *stage; // If not NULL, the stage that the edits make it a shader of.
} wr_tree_cutter;

// Returns true when it has changed the node, whose parts are then not visited.
typedef bool wr_tree_cut(wr_tree_cutter *cutter, const wr_hlsl_node *node);

// Asks the chooser. `variant` tells apart the ways in which one pass can change one node.
bool wr_tree_take_place(wr_tree_cutter *cutter, const wr_hlsl_node *node, uint64_t variant);
// Both return true, for a pass to return.
bool wr_tree_cut_tokens(wr_tree_cutter *cutter, wr_hlsl_edit edit);
bool wr_tree_cut_node(wr_tree_cutter *cutter, const wr_hlsl_node *node, const char *replacement);
// Puts statements before the one in a block that holds the node.
void wr_tree_put_before(wr_tree_cutter *cutter, const wr_hlsl_node *node, const char *statements);
// Whether the word stands anywhere outside the node.
bool wr_tree_is_mentioned_outside(const wr_tree_cutter *cutter, const char *word,
                                  const wr_hlsl_node *node);
bool wr_tree_is_entry_point(const wr_tree_cutter *cutter, const wr_hlsl_node *node);

static inline const char *wr_tree_type_name(const wr_tree_cutter *cutter,
                                            const wr_hlsl_type *type) {
  return wr_dialect_type_name(cutter->arena, cutter->tree->dialect, type);
}
static inline bool wr_tree_is_hlsl(const wr_tree_cutter *cutter) {
  return cutter->tree->dialect == WR_DIALECT_HLSL;
}

// statements.c
wr_tree_cut wr_tree_drop_item, wr_tree_unwrap_statement, wr_tree_isolate_expression,
    wr_tree_inline_call, wr_tree_promote_function, wr_tree_drop_parameter, wr_tree_drop_decoration,
    wr_tree_drop_layout_item, wr_tree_use_register, wr_tree_specialize_template;
// expressions.c
wr_tree_cut wr_tree_hoist_operand, wr_tree_use_constant, wr_tree_use_number, wr_tree_use_variable,
    wr_tree_inline_variable, wr_tree_simplify_type, wr_tree_narrow_variable,
    wr_tree_merge_arguments, wr_tree_shorten_name;
// stage.c
wr_tree_cut wr_tree_use_compute_stage;
