#include "core/base/random.h"

#include "core/base/hash.h"

wr_random wr_random_from_seed(uint64_t seed) {
  return (wr_random){.state = wr_hash_combine(0, seed)};
}

wr_random wr_random_from_bytes(wr_bytes script) {
  return (wr_random){.state = 0, .script = script};
}

uint64_t wr_random_bits(wr_random *random) {
  random->state += 0x9e3779b97f4a7c15U;
  if (!random->script.size) return wr_hash_number(random->state);
  uint64_t choice = wr_hash_combine(random->state, *random->script.data++);
  if (!--random->script.size) random->state = choice;
  return choice;
}

uint32_t wr_random_below(wr_random *random, size_t limit) {
  return (uint32_t)(((wr_random_bits(random) >> 32) * (uint32_t)limit) >> 32);
}

int32_t wr_random_between(wr_random *random, int32_t lowest, int32_t highest) {
  uint64_t range = (uint64_t)((int64_t)highest - lowest) + 1;
  return (int32_t)(lowest + (int64_t)(wr_random_bits(random) % range));
}

bool wr_random_percent(wr_random *random, unsigned percent) {
  return wr_random_below(random, 100) < percent;
}

size_t wr_random_weighted(wr_random *random, const uint32_t *weights, size_t count) {
  uint32_t total = 0;
  for (size_t i = 0; i < count; i++) total += weights[i];
  uint32_t rest = wr_random_below(random, total);
  for (size_t i = 0; i < count; i++) {
    if (rest < weights[i]) return i;
    rest -= weights[i];
  }
  return count;
}
