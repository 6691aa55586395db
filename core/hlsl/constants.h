// Literals, and the integer constants that array sizes, bindings and #if need.
#pragma once

#include "core/hlsl/types.h"

typedef struct {
  wr_hlsl_scalar scalar;
  bool has_suffix; // Without one it takes the type of the other operand.
  uint64_t integer;
  double real;
} wr_hlsl_literal;

bool wr_hlsl_literal_read(const char *text, wr_hlsl_literal *literal);
// The literal without a suffix that the node is, apart from signs and parentheses; or NULL.
const wr_hlsl_node *wr_hlsl_bare_literal(const wr_hlsl_node *node);
// Names fold once the checker has tied them to constants. It fails beyond 32 bits.
bool wr_hlsl_fold_integer(const wr_hlsl_node *node, int64_t *value);
