// The scalars of a stage's inputs and outputs, for whoever must put them somewhere else.
#pragma once

#include "core/interpreter/interpreter.h"

typedef struct {
  uint32_t variable; // Its id.
  bool is_input;
  // An output as a run names it, with its kind and width but no value. For an input, `location`
  // and `component` name the resource that supplies it.
  wr_output key;
  uint32_t offset; // Of an input, in that resource's data.
} wr_stage_scalar;
typedef WR_VECTOR(wr_stage_scalar) wr_stage_scalars;

// Of a vertex or fragment shader. Those of one variable are in the order of its type.
wr_stage_scalars wr_program_stage_scalars(wr_arena *arena, wr_program *program);
