// The one ordering that says which case is smaller. Every step of a reduction goes down in it, so
// every reduction ends.
#pragma once

#include "core/case/case.h"

// By falling importance.
typedef enum {
  WR_MEASURE_RECIPES,
  WR_MEASURE_PASSES,
  WR_MEASURE_INPUTS,
  WR_MEASURE_ATTACHMENTS,
  WR_MEASURE_DIRECTIVES, // Macros and conditionals: they hide code, so they are worth many tokens.
  WR_MEASURE_STAGE,  // A compute shader is the easiest to run, and so worth an instruction more.
  WR_MEASURE_LENGTH, // Instructions or tokens.
  WR_MEASURE_CODE,   // Instructions inside functions, or characters that are not blank.
  WR_MEASURE_ODDITY, // Opcodes, types and operands that have a plainer alternative.
  WR_MEASURE_BYTES,
  WR_MEASURE_MAGNITUDE, // The sum of the literal numbers.
  WR_MEASURE_FLAGS,
  WR_MEASURE_DATA,
  WR_MEASURE_COUNT
} wr_measure;

typedef struct {
  uint64_t measures[WR_MEASURE_COUNT];
} wr_size;

// With `needs_input`, a case without inputs counts as larger: it stands for all that the oracle
// would pick.
wr_size wr_size_of(const wr_case *test_case, bool needs_input);
bool wr_size_is_smaller(const wr_size *first, const wr_size *second);
