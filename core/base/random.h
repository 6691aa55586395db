// Seeded choices. C leaves the order of a call's arguments open, so never draw twice in one
// argument list: the result would depend on the compiler.
#pragma once

#include "core/base/arena.h"

typedef struct {
  uint64_t state;
  wr_bytes script; // Choices still to be taken from a fuzzing engine's bytes.
} wr_random;

wr_random wr_random_from_seed(uint64_t seed);
// Takes one choice from each byte, so a small change in the bytes is a small change in the
// choices. When they run out, it goes on as a generator seeded by them.
wr_random wr_random_from_bytes(wr_bytes script);

uint64_t wr_random_bits(wr_random *random);
// In [0, limit), or 0 when the limit is 0.
uint32_t wr_random_below(wr_random *random, size_t limit);
// In [lowest, highest].
int32_t wr_random_between(wr_random *random, int32_t lowest, int32_t highest);
bool wr_random_percent(wr_random *random, unsigned percent);
// An index, drawn in proportion to its weight; `count` when all weights are zero.
size_t wr_random_weighted(wr_random *random, const uint32_t *weights, size_t count);

#define WR_RANDOM_PICK(random, array) ((array)[wr_random_below((random), WR_COUNT_OF(array))])
