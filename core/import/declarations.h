// The global declarations of GLSL and HLSL that leave their binding or location to the compiler.
#pragma once

#include "core/case/case.h"

typedef struct {
  const char *name; // Of the variable, or else of its block.
  size_t file;      // The index of an attachment, or their count for the shader itself.
  // Where a layout qualifier can go: the start of the declaration, or the comma before a later
  // name.
  size_t offset;
  const char *repeated; // For a later name, the qualifiers and the type; or else NULL.
} wr_declaration;
typedef WR_VECTOR(wr_declaration) wr_declarations;

// In the order of the text, and none for other languages. Where a macro or a condition might give
// the number, it counts as given.
wr_declarations wr_unplaced_declarations(wr_arena *arena, const wr_case *source);
