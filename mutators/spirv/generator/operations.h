// The table of component-wise operations, for the statements that combine its rows.
#pragma once

#include "mutators/spirv/generator/context.h"

typedef enum {
  INTEGER = 1 << 0,
  UNSIGNED = 1 << 1,
  WORD = 1 << 2, // A 32-bit integer.
  FLOAT = 1 << 3,
  NARROW_FLOAT = 1 << 4, // At most 32 bits.
  SINGLE = 1 << 5,
  BOOL = 1 << 6,
  // An integer of that signedness, or with MIXED_SIGNS any.
  AS_SIGNED = 1 << 7,
  AS_UNSIGNED = 1 << 8,
} result_class;

// Folding rules join operations of one family.
typedef enum { NO_FAMILY, ARITHMETIC, BITS, LOGIC, LIMITS } family;
typedef enum { KEEPS, ADDS, MULTIPLIES, ROUGHENS } span_rule;
typedef enum { CORE, SHADER_CORE, KERNEL_CORE, GLSL, OPENCL } instruction_set;

// The letters for operands:
//   s  the result's type          i  that, of either signedness
//   d  an unsigned divisor        D  a signed divisor
//   r  a remainder's dividend     R  a remainder's divisor
//   h  a shift count              o  a bit field's offset or size
//   I  any integer                J  one as wide as the previous operand
//   X  any exact float            Y  one of the previous operand's type
//   e  an exact float             q  a float divisor
//   p  a positive float           u  a float from 0 to 1
//   n  a small exponent           O  an odd integer, which is never the lowest
//   S, U, F  two ordered bounds: signed, unsigned, float
typedef struct {
  instruction_set set;
  uint32_t opcode;
  result_class result;
  const char *operands;
  uint32_t weight;
  family family;
  span_rule span;
} operation;

// A row with a result of the type, of the mode's family if it has one. NULL when none applies.
const operation *wr_gen_choose_operation(wr_gen *gen, uint32_t type);
// `previous` is the operand before it, for the letters that depend on that.
uint32_t wr_gen_operand(wr_gen *gen, char letter, uint32_t type, uint32_t previous);
// The two operands of S, U or F.
void wr_gen_append_bounds(wr_gen *gen, char letter, uint32_t type, wr_words *operands);
uint32_t wr_gen_emit_operation(wr_gen *gen, const operation *row, uint32_t type, wr_words operands);
