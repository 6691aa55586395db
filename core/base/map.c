#include "core/base/map.h"

#include "core/base/hash.h"

struct wr_map_slot {
  uint64_t key;
  wr_map_value value;
  bool used;
};

static struct wr_map_slot *probe(const wr_map *map, uint64_t key) {
  size_t index = wr_hash_number(key) & (map->capacity - 1);
  while (map->slots[index].used && map->slots[index].key != key)
    index = (index + 1) & (map->capacity - 1);
  return &map->slots[index];
}

static void grow(wr_arena *arena, wr_map *map) {
  wr_map old = *map;
  map->capacity = WR_MAX(old.capacity * 2, 32);
  map->slots = WR_NEW_ARRAY(arena, struct wr_map_slot, map->capacity);
  for (size_t i = 0; i < old.capacity; i++) {
    if (old.slots[i].used) *probe(map, old.slots[i].key) = old.slots[i];
  }
}

wr_map_value *wr_map_find(const wr_map *map, uint64_t key) {
  if (!map->count) return NULL;
  struct wr_map_slot *slot = probe(map, key);
  return slot->used ? &slot->value : NULL;
}

wr_map_value *wr_map_insert(wr_arena *arena, wr_map *map, uint64_t key) {
  if (map->count * 2 >= map->capacity) grow(arena, map);
  struct wr_map_slot *slot = probe(map, key);
  if (!slot->used) {
    *slot = (struct wr_map_slot){.key = key, .used = true};
    map->count++;
  }
  return &slot->value;
}
