// What the two halves of debug information share. It is OpenCL.DebugInfo.100 or its non-semantic
// successor, which number their instructions alike, but the second has a constant where the first
// has a literal.
#pragma once

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "mutators/spirv/generator/context.h"

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

typedef struct {
  wr_gen *gen;
  bool is_non_semantic;
  bool is_full; // As DXC has it: every variable, lines all over, and the rarer declarations.
  uint32_t set, void_type, name, source, unit, expression;
  wr_map types;
  wr_map undeclared;        // The local variables whose next store gets a DebugDeclare.
  uint32_t function, scope; // Of the code that is being described.
  uint32_t inlined_at;      // Where that code claims to have been inlined, or 0.
} wr_describer;

// debug_types.c
// A literal or a constant, as the set has it.
uint32_t wr_debug_number(wr_describer *self, uint32_t value);
// The operands of an OpExtInst.
wr_words wr_debug_operands(wr_describer *self, uint32_t instruction, wr_words operands);
uint32_t wr_debug_global(wr_describer *self, uint32_t instruction, wr_words operands);
uint32_t wr_debug_type(wr_describer *self, uint32_t type);
// Some of the declarations that describe no code.
void wr_debug_add_declarations(wr_describer *self);
