#include "base/arena.h"

#include <stdlib.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
};

// A new page costs about as much as compiling what fills it, so the spare chunks have room for a very large shader.
enum { CHUNK_SIZE = 64 << 10, LARGEST_SHARED_SIZE = CHUNK_SIZE / 2, MAX_SPARE_CHUNKS = 1024 };

bool heap_guard(Heap *heap, void (*work)(void *context), void *context) {
    jmp_buf escape;
    jmp_buf *outer = heap->escape;
    heap->escape = &escape;
    if (setjmp(escape) != 0) {
        heap->escape = outer;
        return false;
    }
    work(context);
    heap->escape = outer;
    return true;
}

void heap_free(Heap *heap) {
    while (heap->spare) {
        ArenaChunk *chunk = heap->spare;
        heap->spare = chunk->next;
        free(chunk);
    }
    heap->spare_count = 0;
}

void arena_free(Arena *arena) {
    Heap *heap = arena->heap;
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        // AddressSanitizer sees a use of a freed arena only if no chunk is kept.
        if (chunk->size == CHUNK_SIZE && !HAS_ADDRESS_SANITIZER && heap->spare_count < MAX_SPARE_CHUNKS) {
            chunk->next = heap->spare;
            heap->spare = chunk;
            heap->spare_count++;
        } else {
            free(chunk);
        }
    }
    heap->reserved -= arena->reserved;
    *arena = (Arena){.heap = heap};
}

static char *add_chunk(Arena *arena, size_t size) {
    Heap *heap = arena->heap;
    if (size > ARENA_LIMIT - arena->reserved) longjmp(*heap->escape, 1);
    ArenaChunk *chunk = heap->spare;
    if (size == CHUNK_SIZE && chunk) {
        heap->spare = chunk->next;
        heap->spare_count--;
    } else {
        chunk = malloc(sizeof(ArenaChunk) + size);
        if (!chunk) longjmp(*heap->escape, 1);
    }
    *chunk = (ArenaChunk){.next = arena->chunks, .size = size};
    arena->chunks = chunk;
    arena->reserved += size;
    heap->reserved += size;
    ASAN_POISON_MEMORY_REGION(chunk + 1, size);
    return (char *)(chunk + 1);
}

void *arena_grow(Arena *arena, size_t size) {
    if (size >= LARGEST_SHARED_SIZE) return add_chunk(arena, size);
    char *memory = add_chunk(arena, CHUNK_SIZE);
    arena->next = memory + size;
    arena->end = memory + CHUNK_SIZE;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}
