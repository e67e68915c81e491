#include "base/name.h"

static void place(NameTable *table, Name *name) {
    uint32_t at = name_first_slot(table, name->hash);
    while (table->slots[at]) at = (at + 1) & (table->capacity - 1);
    table->slots[at] = name;
}

static void grow(NameTable *table) {
    NameTable old = *table;
    uint32_t capacity = old.capacity ? old.capacity * 4 : 256;
    table->slots = ARENA_ARRAY(table->arena, Name *, capacity);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i]) place(table, old.slots[i]);
    }
}

static OUT_OF_LINE Name *add_name(NameTable *table, const char *text, size_t length, uint64_t hash) {
    if (table->count * 2 >= table->capacity) grow(table);
    Name *name = arena_take(table->arena, sizeof(Name) + length + 1);
    *name = (Name){.hash = hash, .id = table->count++, .length = (uint32_t)length};
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    place(table, name);
    return name;
}

Name *name_intern_hashed(NameTable *table, const char *text, size_t length, uint64_t hash) {
    uint32_t mask = table->capacity - 1;
    for (uint32_t at = name_first_slot(table, hash); table->capacity && table->slots[at]; at = (at + 1) & mask) {
        Name *name = table->slots[at];
        if (name->hash != hash || name->length != length) continue;
        if (length <= NAME_EXACT_HASH_LENGTH || memcmp(name->text, text, length) == 0) return name;
    }
    return add_name(table, text, length, hash);
}

Name *name_intern(NameTable *table, const char *text, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) hash = name_hash_step(hash, text[i]);
    return name_intern_hashed(table, text, length, hash);
}

const Name *name_of(NameTable *table, const char *text) {
    return name_intern(table, text, strlen(text));
}
