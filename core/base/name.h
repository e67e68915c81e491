// Interned names, compared by pointer.
#ifndef SHADELUA_BASE_NAME_H
#define SHADELUA_BASE_NAME_H

#include "base/arena.h"

typedef struct Name {
    uint64_t hash;
    uint32_t id; // dense, for side tables
    uint32_t length;
    uint8_t keyword; // the lexer's number for a reserved word; else 0
    char text[];     // NUL-terminated
} Name;

// Starts as `(NameTable){.arena = arena}`.
typedef struct NameTable {
    Arena *arena;
    Name **slots;
    uint32_t count, capacity;
    bool has_keywords;
} NameTable;

// A hash is the text as a number in base 257, so up to this length it tells names apart by itself.
enum { NAME_EXACT_HASH_LENGTH = 7 };

// A hash starts as 0.
static inline uint64_t name_hash_step(uint64_t hash, char next) {
    return hash * 257 + (uint8_t)next;
}

static inline uint32_t name_first_slot(const NameTable *table, uint64_t hash) {
    return (uint32_t)(hash * 0x9E3779B97F4A7C15U >> 32) & (table->capacity - 1);
}

// Finds most short names at once, in a table that is not empty. NULL says nothing.
static inline Name *name_at_hand(const NameTable *table, size_t length, uint64_t hash) {
    Name *name = table->slots[name_first_slot(table, hash)];
    return length <= NAME_EXACT_HASH_LENGTH && name && name->hash == hash && name->length == length ? name : NULL;
}

Name *name_intern_hashed(NameTable *table, const char *text, size_t length, uint64_t hash);
Name *name_intern(NameTable *table, const char *text, size_t length);
const Name *name_of(NameTable *table, const char *text);

static inline bool name_is(const Name *name, const char *text) {
    return name->text[0] == text[0] && strcmp(name->text, text) == 0;
}

#endif
