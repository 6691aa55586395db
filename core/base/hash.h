// Fast 64-bit hashes. Stored names derive from them, so their values must never change.
#pragma once

#include "core/base/arena.h"

static inline uint64_t wr_hash_number(uint64_t number) {
  number = (number ^ (number >> 32)) * 0xd6e8feb86659fd93U;
  number = (number ^ (number >> 32)) * 0xd6e8feb86659fd93U;
  return number ^ (number >> 32);
}

static inline uint64_t wr_hash_combine(uint64_t hash, uint64_t number) {
  return wr_hash_number(hash * 0x9e3779b97f4a7c15U + number + 1);
}

uint64_t wr_hash_bytes(wr_bytes bytes);
uint64_t wr_hash_string(const char *text);
