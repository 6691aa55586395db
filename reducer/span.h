#pragma once

#include "core/base/vector.h"

// The bytes or words from `start` up to, but without, `end`.
typedef struct {
  size_t start, end;
} wr_span;

typedef WR_VECTOR(wr_span) wr_spans;
