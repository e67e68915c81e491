// A hash map from 64-bit keys to non-NULL pointers. It cannot be walked, so its order never reaches an output.
#ifndef SHADELUA_BASE_MAP_H
#define SHADELUA_BASE_MAP_H

#include "base/arena.h"

typedef struct MapSlot {
    uint64_t key;
    const void *value;
} MapSlot;

// A zeroed one is empty.
typedef struct Map {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

static inline uint64_t pointer_key(const void *pointer) {
    return (uint64_t)(uintptr_t)pointer;
}

// The key's own, or the free one where it would go.
static inline MapSlot *map_slot(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(((key ^ key >> 32) * 0x9E3779B97F4A7C15U) >> 32) & mask;
    while (map->slots[at].value && map->slots[at].key != key) at = (at + 1) & mask;
    return &map->slots[at];
}

// NULL if the key is absent.
static inline void *map_get(const Map *map, uint64_t key) {
    return map->count ? (void *)map_slot(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, uint64_t key, const void *value);

#endif
