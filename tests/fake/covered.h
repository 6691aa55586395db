// What wringer-covered.so shows under the name `wr_covered`.
#pragma once

#include "fuzzers/patch/line_table.h"

typedef struct {
  void (*run)(int value);
  uint8_t *counters;
  wr_blocks blocks;
} wr_covered_library;
