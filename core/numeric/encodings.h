// bfloat16 and the 8-bit floats, which shaders convert but do not compute in. Such a scalar has no
// error bound: where it may have been rounded either way, its last bits are uncertain.
#pragma once

#include "core/numeric/scalar.h"

typedef enum {
  WR_ENCODING_IEEE,
  WR_ENCODING_BFLOAT16,
  WR_ENCODING_E4M3,
  WR_ENCODING_E5M2,
} wr_encoding;

// None of these takes WR_ENCODING_IEEE.
double wr_encoded_value(uint64_t bits, wr_encoding encoding);
// To and from a 32-bit float. `mode` has WR_MODE_ flags, of which those for rounding and
// saturation count.
wr_scalar wr_encoded_widen(wr_scalar value, wr_encoding encoding);
wr_scalar wr_encoded_narrow(wr_scalar single, wr_encoding encoding, unsigned mode);
