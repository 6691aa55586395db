// The constructs of a failing case that the guilty tool may have got wrong. A cut that adds one may
// have added a bug, which can then take over from the first.
#pragma once

#include "core/case/verdict.h"

typedef struct {
  bool are_known; // Otherwise any construct may be among them.
  bool are_of_source;
  wr_strings names; // "SMod", "fmod".
  wr_strings forms; // The same with what is unusual in their operands: "fmod(constant)".
} wr_suspects;

wr_suspects wr_suspects_of(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict);
// Whether `later` has a name, or with `by_form` a form, that `earlier` lacks.
bool wr_suspects_grew(const wr_suspects *earlier, const wr_suspects *later, bool by_form);
