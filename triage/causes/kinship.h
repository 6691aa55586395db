// Whether a reduced case has the cause of one that was seen before: a record, or a stored finding.
#pragma once

#include "triage/causes/signature.h"

typedef enum {
  WR_UNRELATED,
  WR_AKIN,       // The signatures differ only in what one cause is seen to vary in.
  WR_SAME_CAUSE, // They give the same cause.
} wr_kinship;

wr_kinship wr_kinship_of(const wr_signature *earlier, const wr_finding *finding);
