// Execution models, by glslang's names for their stages and "kernel".
#pragma once

#include "core/spirv/module.h"

typedef struct {
  const char *name;
  uint32_t model, capability;
} wr_execution_model;

extern const wr_execution_model wr_execution_models[];
extern const size_t wr_execution_model_count;

// "" for a model that is not in the table.
const char *wr_model_name(uint32_t model);
