// What the passes over HLSL's tree share. A pass is shown each node, outer ones first and from the
// end of the file to its start, so that a use goes before its declaration is tried.
#pragma once

#include "core/hlsl/checker.h"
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
} wr_hlsl_cutter;

// Returns true when it has changed the node, whose parts are then not visited.
typedef bool wr_hlsl_cut(wr_hlsl_cutter *cutter, const wr_hlsl_node *node);

// Asks the chooser. `variant` tells apart the ways in which one pass can change one node.
bool wr_hlsl_take_place(wr_hlsl_cutter *cutter, const wr_hlsl_node *node, uint64_t variant);
// Both return true, for a pass to return.
bool wr_hlsl_cut_tokens(wr_hlsl_cutter *cutter, wr_hlsl_edit edit);
bool wr_hlsl_cut_node(wr_hlsl_cutter *cutter, const wr_hlsl_node *node, const char *replacement);
// Puts statements before the one in a block that holds the node.
void wr_hlsl_put_before(wr_hlsl_cutter *cutter, const wr_hlsl_node *node, const char *statements);
// Whether the word stands anywhere outside the node.
bool wr_hlsl_is_mentioned_outside(const wr_hlsl_cutter *cutter, const char *word,
                                  const wr_hlsl_node *node);
bool wr_hlsl_is_entry_point(const wr_hlsl_cutter *cutter, const wr_hlsl_node *node);

// statements.c
wr_hlsl_cut wr_hlsl_drop_item, wr_hlsl_unwrap_statement, wr_hlsl_isolate_expression,
    wr_hlsl_inline_call, wr_hlsl_drop_parameter, wr_hlsl_drop_decoration, wr_hlsl_use_register;
// expressions.c
wr_hlsl_cut wr_hlsl_hoist_operand, wr_hlsl_use_constant, wr_hlsl_use_number, wr_hlsl_use_variable,
    wr_hlsl_inline_variable, wr_hlsl_simplify_type, wr_hlsl_narrow_variable,
    wr_hlsl_merge_arguments, wr_hlsl_shorten_name;
// stage.c
wr_hlsl_cut wr_hlsl_use_compute_stage;
