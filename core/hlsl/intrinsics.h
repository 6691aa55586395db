// The intrinsics and the methods of resources: one table for the checker, the evaluator and the
// generator.
#pragma once

#include "core/hlsl/types.h"
#include "core/numeric/operations.h"

enum { WR_HLSL_ARGUMENT_LIMIT = 8 };

typedef enum {
  WR_HLSL_PURE,
  WR_HLSL_PRODUCT,    // mul, whose operands keep their own shapes.
  WR_HLSL_DERIVATIVE, // It has no single answer, and exists in the fragment stage only.
  WR_HLSL_LOAD,
  WR_HLSL_SAMPLE,
  WR_HLSL_DIMENSIONS,
  WR_HLSL_WAVE, // Its result comes from the lanes that are active: see waves.c.
  // The rest have effects.
  WR_HLSL_STORE,
  WR_HLSL_ATOMIC,
  WR_HLSL_BARRIER,
  WR_HLSL_CLIP,
} wr_hlsl_role;

// The arguments, converted, and the room for the results.
typedef struct {
  wr_arithmetic *arithmetic;
  const wr_hlsl_type *type; // That of 'T'.
  const wr_hlsl_type *types[WR_HLSL_ARGUMENT_LIMIT];
  wr_scalar *arguments[WR_HLSL_ARGUMENT_LIMIT];
  wr_scalar *result;
} wr_hlsl_intrinsic_call;

// A signature is the result, a colon and the parameters, of which those after '>' are `out` and
// those after '?' are optional. T is the type in which the arguments meet. The other letters are:
//   b i u f d   its shape, of bool, int, uint, float or double
//   h j k       its shape, of 16-bit floats, signed or unsigned integers
//   w           its shape, of 32-bit integers of its signedness
//   s           its scalar        t   it, transposed
//   B U         one bool or uint  4   four of its scalar       v   void
//   Q           four uints
//   p           a place of type T, which is read and written
//   c           the coordinates of a texel or element          *   anything
typedef struct wr_hlsl_intrinsic {
  const char *name, *signature;
  uint16_t scalars; // Bit `1 << scalar` for each that T may have,
  uint8_t shapes;   // and `1 << shape`.
  // Applied to each component, for floats, signed and unsigned integers; or else `compute`.
  wr_operation operations[3];
  void (*compute)(const wr_hlsl_intrinsic_call *call);
  uint8_t columns; // If not 0, T has just as many.
  wr_hlsl_role role;
  uint8_t resources; // For a method, bit `1 << class` for each resource class that has it.
} wr_hlsl_intrinsic;

extern const wr_hlsl_intrinsic wr_hlsl_intrinsics[];
extern const size_t wr_hlsl_intrinsic_count;

// `resource` is NULL for a function.
const wr_hlsl_intrinsic *wr_hlsl_intrinsic_find(const char *name, size_t argument_count,
                                                const wr_hlsl_resource_kind *resource);
// The letters of its parameters, optional ones included.
size_t wr_hlsl_intrinsic_parameter_count(const wr_hlsl_intrinsic *intrinsic);
char wr_hlsl_intrinsic_letter(const wr_hlsl_intrinsic *intrinsic, size_t index);
// WR_HLSL_IS_IN, WR_HLSL_IS_OUT or both.
uint32_t wr_hlsl_intrinsic_direction(const wr_hlsl_intrinsic *intrinsic, size_t index);
// What a letter stands for, when T is `type`.
const wr_hlsl_type *wr_hlsl_letter_type(wr_arena *arena, char letter, const wr_hlsl_type *type);
static inline bool wr_hlsl_intrinsic_has_effect(const wr_hlsl_intrinsic *intrinsic) {
  return intrinsic->role >= WR_HLSL_STORE;
}
// One of three operations for floats, signed and unsigned integers.
static inline wr_operation wr_hlsl_operation_for(const wr_operation operations[3],
                                                 wr_hlsl_scalar scalar) {
  return operations[wr_hlsl_scalar_is_float(scalar) ? 0 : wr_hlsl_scalar_is_signed(scalar) ? 1 : 2];
}
