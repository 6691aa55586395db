// Whether a compiled module does all that its HLSL source is defined to do.
#pragma once

#include "core/case/verdict.h"

typedef struct {
  wr_verdict *finding; // MISCOMPILE or INTRODUCED_UB, with a witness and no culprit; or NULL.
  size_t results, compared;
  const char *doubt;   // Why, if nothing was compared.
  bool is_unsupported; // The evaluator could not follow the source, or its interface.
} wr_front_end_check;

// `compiled` is the SPIR-V case made from `source`, valid by the rules before legalisation.
wr_front_end_check wr_check_front_end(wr_arena *arena, const wr_case *source,
                                      const wr_case *compiled);
