// Memory that is freed all at once, and the one way out when it runs dry.
#ifndef SHADELUA_BASE_ARENA_H
#define SHADELUA_BASE_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// OUT_OF_LINE is for the rare path of a hot function, which then has fewer registers to save. IN_LINE is for a small
// function that takes or gives a struct, whose copying would cost more than its work. Code that leads to a RARE
// function is kept out of the way of the rest.
#if defined(__GNUC__)
#define OUT_OF_LINE __attribute__((noinline))
#define IN_LINE __attribute__((always_inline)) inline
#define RARE __attribute__((cold))
#else
#define OUT_OF_LINE
#define IN_LINE inline
#define RARE
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER 1
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER 1
#endif
#ifndef HAS_ADDRESS_SANITIZER
#define HAS_ADDRESS_SANITIZER 0
#endif

// Under AddressSanitizer, all of a chunk is poisoned but the bytes that were asked for.
#if HAS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

typedef struct ArenaChunk ArenaChunk;

// Where arenas get their chunks. It keeps those that are freed, up to a limit, so that a warm compile touches no new
// pages. Starts zeroed; one for each thread.
typedef struct Heap {
    ArenaChunk *spare;
    size_t spare_count;
    size_t reserved; // bytes that its arenas hold
    jmp_buf *escape;
} Heap;

// Starts as `(Arena){.heap = heap}`.
typedef struct Arena {
    Heap *heap;
    char *next, *end;
    ArenaChunk *chunks;
    size_t reserved; // bytes held
} Arena;

enum { ARENA_ALIGN = 8, ARENA_LIMIT = 1 << 30 };
enum { ARENA_GAP = HAS_ADDRESS_SANITIZER ? 32 : 0 }; // poisoned bytes before each allocation

// Runs `work`. Returns false if an arena of this heap passed ARENA_LIMIT or the system refused memory; the arenas
// that `work` used are then fit only to be freed. Every allocation must happen under a guard. Guards nest.
bool heap_guard(Heap *heap, void (*work)(void *context), void *context);
void heap_free(Heap *heap);

void arena_free(Arena *arena);
void *arena_grow(Arena *arena, size_t size);

// Never NULL; the bytes are unspecified.
static inline void *arena_take(Arena *arena, size_t size) {
    size_t padded = (ARENA_GAP + size + (ARENA_ALIGN - 1)) & ~(size_t)(ARENA_ALIGN - 1);
    char *memory = arena->next;
    if (padded < (uintptr_t)arena->end - (uintptr_t)memory) {
        arena->next += padded;
    } else {
        memory = arena_grow(arena, padded);
    }
    ASAN_UNPOISON_MEMORY_REGION(memory + ARENA_GAP, size);
    return memory + ARENA_GAP;
}

// Never NULL; zeroed.
static inline void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size);

#define ARENA_NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))

#endif
