// What the semantics of an entry point's inputs and outputs mean.
#pragma once

#include "core/hlsl/types.h"

typedef struct {
  const char *semantic, *stage;
  bool is_output;
  uint32_t built_in; // SPIR-V's.
  wr_hlsl_scalar scalar;
  uint32_t count;
} wr_hlsl_system_value;

// Of a variable, or of a function's result; "" if it has none.
const char *wr_hlsl_semantic(const wr_hlsl_node *declared);
// NULL if the stage has no such built-in.
const wr_hlsl_system_value *wr_hlsl_system_value_find(const char *semantic, const char *stage,
                                                      bool is_output);
bool wr_hlsl_system_value_takes(const wr_hlsl_system_value *value, const wr_hlsl_type *type);
// Whether what is no built-in may pass between stages with this semantic.
bool wr_hlsl_has_location(const char *semantic, const char *stage, bool is_output);
