// Whether a module is valid: by the validator, and by the rules that it leaves out.
#pragma once

#include "core/oracle/judge.h"

#define WR_BEFORE_LEGALIZATION "--before-hlsl-legalization"

// Asks the validator about `module`, with the case's settings and `more_options`. NULL for a valid
// one. A complaint comes as an invalid-output finding with nobody to blame yet.
wr_verdict *wr_validity_check(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              wr_words module, wr_strings more_options);
// For a SPIR-V case that the validator passes: NULL, or why it proves nothing all the same.
wr_verdict *wr_validity_doubt(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              wr_strings more_options);

wr_verdict *wr_validity_complaint(wr_arena *arena, const char *log);
static inline bool wr_is_complaint(const wr_verdict *verdict) {
  return verdict && verdict->kind == WR_KIND(INVALID_OUTPUT);
}
