// A hash map from 64-bit keys to numbers or pointers, in an arena. A zeroed map is empty.
#pragma once

#include "core/base/arena.h"

typedef union {
  uint64_t number;
  void *pointer;
} wr_map_value;

typedef struct {
  struct wr_map_slot *slots;
  size_t count, capacity;
} wr_map;

// Returns NULL for an absent key. The result of either function is good until the next insertion.
wr_map_value *wr_map_find(const wr_map *map, uint64_t key);
// Returns the key's value, which is zero when the key is new.
wr_map_value *wr_map_insert(wr_arena *arena, wr_map *map, uint64_t key);
