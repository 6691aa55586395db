// A reduced case is mostly dead code and constants, which a recipe removes before the guilty pass
// sees them. These edits keep them alive that far.
#pragma once

#include "core/case/case.h"

typedef enum { WR_STORE_NOTHING, WR_STORE_UNUSED, WR_STORE_ALL } wr_stored_results;

// Where an operand that is a constant comes from instead.
typedef enum {
  WR_FROM_NOWHERE,  // It stays as it is.
  WR_FROM_VARIABLE, // It is a constant again once variables have become values,
  WR_FROM_SELECT,   // or once instructions have been simplified.
  WR_FROM_BUFFER,   // It never is.
} wr_constant_origin;

typedef struct {
  wr_stored_results results;     // They go to a new buffer.
  wr_constant_origin conditions; // Of branches, switches and selections.
  wr_constant_origin operands;   // Of arithmetic and the like.
  bool feeds_first; // An operation on constants alone takes its first operand from the buffer.
  // The passes that remove dead code and variables leave a module alone if it names an extension
  // that is not on their lists, as many that shaders use are not.
  bool names_extension;
} wr_exposure;

// NULL unless the case is a SPIR-V shader. The result need not be valid.
wr_case *wr_expose(wr_arena *arena, const wr_case *test_case, wr_exposure exposure);
