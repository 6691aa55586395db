// Trees as source again, with edits. Lines break where they did, indented afresh; comments are
// gone.
#pragma once

#include "core/hlsl/tree.h"

// Replaces the tokens from `first` up to, but without, `end`. With no tokens it inserts.
typedef struct {
  uint32_t first, end;
  const char *text;
} wr_hlsl_edit;
typedef WR_VECTOR(wr_hlsl_edit) wr_hlsl_edits;

// Of two edits that overlap, only the one that starts first, or else the longer one, is made.
const char *wr_hlsl_print(wr_arena *arena, const wr_hlsl_tree *tree, wr_hlsl_edits edits);
const char *wr_hlsl_print_node(wr_arena *arena, const wr_hlsl_tree *tree, const wr_hlsl_node *node);
// The same, in parentheses unless it binds as tightly as a name.
const char *wr_hlsl_print_operand(wr_arena *arena, const wr_hlsl_tree *tree,
                                  const wr_hlsl_node *node);

static inline wr_hlsl_edit wr_hlsl_replacing(const wr_hlsl_node *node, const char *text) {
  return (wr_hlsl_edit){node->first, node->end, text};
}
// Removes an item of a list, with the comma that it leaves over.
wr_hlsl_edit wr_hlsl_removing_item(const wr_hlsl_tree *tree, const wr_hlsl_node *item);
