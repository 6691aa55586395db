// Runs HLSL source as the language defines it, sharing nothing with any compiler. Where compilers
// may differ, the result is undefined; docs/hlsl.md lists those places.
#pragma once

#include "core/case/case.h"
#include "core/hlsl/checker.h"
#include "core/hlsl/layout.h"
#include "core/hlsl/rules.h"
#include "core/numeric/scalar.h"

enum { WR_HLSL_WAVE_SIZE = 8 }; // Where the input gives none.

typedef enum {
  WR_HLSL_RUN_OK,
  WR_HLSL_RUN_UNDEFINED_BEHAVIOR,
  WR_HLSL_RUN_STEP_LIMIT,
  WR_HLSL_RUN_UNSUPPORTED,
  WR_HLSL_RUN_UNCERTAIN, // A branch or an index depended on how floats are evaluated.
} wr_hlsl_status;

// A buffer, an image or a groupshared variable.
typedef struct {
  const wr_hlsl_node *variable;
  wr_resource_kind kind;
  uint32_t set, binding, array_element;
  bool binding_is_assumed; // The source names none, so it has the lowest that was free.
  bool is_written;
  size_t size;
  bool has_elements;
  const wr_hlsl_type *type; // Of an element, or else of all of it.
  wr_hlsl_layout layout;
  uint32_t extent[3];
  struct wr_hlsl_cell *cells;
} wr_hlsl_memory;

// Out of bounds it is undefined.
wr_scalar wr_hlsl_memory_read(const wr_hlsl_memory *memory, size_t offset, unsigned width);
// Whether a scalar that the run stored starts at the offset, and is still whole.
bool wr_hlsl_memory_stored(const wr_hlsl_memory *memory, size_t offset, wr_hlsl_scalar *scalar);

typedef struct {
  bool is_built_in;
  uint32_t location; // Or the SPIR-V BuiltIn.
  uint32_t component;
  wr_hlsl_scalar scalar;
  wr_scalar value;
} wr_hlsl_output;

typedef struct {
  wr_hlsl_status status;
  const char *reason;                   // Where it is not ok.
  WR_VECTOR(wr_hlsl_memory *) memories; // The buffers and images that it touched.
  WR_VECTOR(wr_hlsl_output) outputs;
  bool discarded;
  // NULL, or why another compiler's or device's run may rightly differ in any way.
  const char *contest;
  // A float became an integer unseen: its value was not known, or its component was then cut off.
  bool may_convert_out_of_range;
  bool lacks_entry_point; // Why it is unsupported.
  uint64_t steps;
} wr_hlsl_run;

// Where a compiler has put a resource whose source names no binding.
typedef struct {
  const char *name;
  uint32_t set, binding;
} wr_hlsl_assigned_binding;

// Zeroed options are the defaults.
typedef struct {
  const char *stage, *entry_point; // As a case has them.
  uint64_t step_limit;             // Expressions and statements, for all invocations together.
  bool has_16_bit_types;           // Otherwise the values of half and min16 types are undefined.
  bool has_direct3d_layout;
  WR_VECTOR(wr_hlsl_assigned_binding) bindings;
} wr_hlsl_options;

// Preprocesses, parses and checks an HLSL case. What goes wrong becomes the program's problem.
wr_hlsl_program *wr_hlsl_load(wr_arena *arena, const wr_case *source);
wr_hlsl_options wr_hlsl_options_of(const wr_case *source);
// `input` may be NULL, and what it lacks is zeros. The result lives in `arena`.
wr_hlsl_run *wr_hlsl_evaluate(wr_arena *arena, const wr_hlsl_program *program,
                              const wr_input *input, const wr_hlsl_options *options);
