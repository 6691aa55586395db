// What the mutations of HLSL share. A mutation adds edits to a tree, or none where it does not
// apply.
#pragma once

#include "core/hlsl/checker.h"
#include "core/hlsl/printer.h"
#include "mutators/hlsl/builder.h"

typedef struct {
  wr_hlsl_builder builder;
  const wr_hlsl_tree *tree;
  wr_hlsl_edits edits;
} wr_hlsl_mutation;

typedef struct {
  void (*apply)(wr_hlsl_mutation *mutation);
  uint32_t weight;
  bool keeps_validity;
} wr_hlsl_mutator;

// Typed ones give programs that nearly always compile. Wild ones are for the parser and the
// preprocessor. Each table ends with a zeroed row.
extern const wr_hlsl_mutator wr_hlsl_typed_mutators[], wr_hlsl_wild_mutators[];

typedef bool wr_hlsl_node_test(const wr_hlsl_node *node);
// NULL when no node passes the test.
const wr_hlsl_node *wr_hlsl_pick_node(wr_hlsl_mutation *mutation, wr_hlsl_node_test *test);
const char *wr_hlsl_text_of(const wr_hlsl_mutation *mutation, const wr_hlsl_node *node);
void wr_hlsl_replace_tokens(wr_hlsl_mutation *mutation, uint32_t first, uint32_t end,
                            const char *text);
void wr_hlsl_replace(wr_hlsl_mutation *mutation, const wr_hlsl_node *node, const char *text);
void wr_hlsl_insert(wr_hlsl_mutation *mutation, uint32_t token, const char *text);
