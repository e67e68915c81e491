#include "base/map.h"

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    uint32_t capacity = old.capacity ? old.capacity * 4 : 16;
    map->slots = ARENA_ARRAY(arena, MapSlot, capacity);
    map->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value) *map_slot(map, old.slots[i].key) = old.slots[i];
    }
}

void map_put(Arena *arena, Map *map, uint64_t key, const void *value) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    MapSlot *slot = map_slot(map, key);
    if (!slot->value) map->count++;
    *slot = (MapSlot){key, value};
}
