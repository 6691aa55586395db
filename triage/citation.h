// The rule of a specification on which a finding rests where no stock tool fails, and no value is
// wrong.
#pragma once

#include "core/case/case.h"

typedef struct {
  const char *source; // The specification and its section; NULL where the finding needs no rule.
  const char *rule;   // What that asks, as a sentence.
} wr_citation;

wr_citation wr_citation_of(wr_arena *arena, const wr_symptom *symptom);
