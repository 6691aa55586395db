// What the source calls a scalar of the interface, and the line of an instruction.
#pragma once

#include "core/interpreter/interpreter.h"
#include "core/refinement/explanation.h"
#include "core/spirv/decorations.h"

typedef struct {
  wr_arena *arena;
  const wr_module *module;
  uint32_t stage;
  wr_decorations decorations;
  wr_map names; // By id and member.
} wr_names;

wr_names wr_names_collect(wr_arena *arena, const wr_module *module, uint32_t stage);
// Where the module has no name, these say where the scalar is. `port` may be NULL.
const char *wr_name_of_input(const wr_names *names, const wr_port *port,
                             const wr_resource *resource, wr_field field);
// "" where the module has no name.
const char *wr_name_of_output(const wr_names *names, const wr_output *output);
wr_source_line wr_line_of(const wr_instruction *instruction);
