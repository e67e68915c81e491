#include "ext/spirv_tools/pool.h"

// Replacing `new` for one module is safe only if all the C++ that the module calls is linked into it.
#ifdef SHADELUA_PRIVATE_CXX_RUNTIME

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t GRAIN = 16, MOST_GRAINS = 32, CHUNK_BYTES = 32 << 10;
static_assert(GRAIN % __STDCPP_DEFAULT_NEW_ALIGNMENT__ == 0);

// Stands just before every object.
struct Header {
    uint32_t offset; // of the object in its chunk
    uint32_t grains; // of the header and the object, or 0 if they came from malloc
};

struct Pool;

struct Chunk {
    Pool *pool; // null once that is closed; the chunk then goes with its last object
    Chunk *older;
    size_t objects;
};

constexpr size_t FIRST_OFFSET = (sizeof(Chunk) + sizeof(Header) + GRAIN - 1) / GRAIN * GRAIN;

struct Spare {
    Spare *next;
};

struct Pool {
    bool is_open;
    Chunk *newest;
    size_t next_offset;
    Spare *spares[MOST_GRAINS + 1];
};

thread_local Pool thread_pool;

Header &header_of(void *object) {
    return static_cast<Header *>(object)[-1];
}

Chunk *chunk_of(void *object) {
    return reinterpret_cast<Chunk *>(static_cast<char *>(object) - header_of(object).offset);
}

char *from_malloc(size_t size) {
    void *block = std::malloc(size);
    if (!block) throw std::bad_alloc();
    return static_cast<char *>(block);
}

void *unpooled(size_t size) {
    if (size > SIZE_MAX - GRAIN) throw std::bad_alloc();
    char *object = from_malloc(size + GRAIN) + GRAIN;
    header_of(object) = {GRAIN, 0};
    return object;
}

void *carve(Pool &pool, size_t grains) {
    if (!pool.newest || pool.next_offset + grains * GRAIN > CHUNK_BYTES) {
        pool.newest = new (from_malloc(CHUNK_BYTES)) Chunk{&pool, pool.newest, 0};
        pool.next_offset = FIRST_OFFSET;
    }
    char *object = reinterpret_cast<char *>(pool.newest) + pool.next_offset;
    header_of(object) = {static_cast<uint32_t>(pool.next_offset), static_cast<uint32_t>(grains)};
    pool.next_offset += grains * GRAIN;
    return object;
}

} // namespace

// The standard has the forms for arrays and `nothrow` call these.
void *operator new(size_t size) {
    Pool &pool = thread_pool;
    if (!pool.is_open || size > MOST_GRAINS * GRAIN - sizeof(Header)) return unpooled(size);
    size_t grains = (size + sizeof(Header) + GRAIN - 1) / GRAIN;
    Spare *spare = pool.spares[grains];
    if (spare) pool.spares[grains] = spare->next;
    void *object = spare ? spare : carve(pool, grains);
    chunk_of(object)->objects++;
    return object;
}

void operator delete(void *object) noexcept {
    if (!object) return;
    Chunk *chunk = chunk_of(object);
    uint32_t grains = header_of(object).grains;
    if (!grains) return std::free(chunk);
    chunk->objects--;
    if (chunk->pool) {
        Spare *&spares = chunk->pool->spares[grains];
        spares = new (object) Spare{spares};
    } else if (!chunk->objects) {
        std::free(chunk);
    }
}

void operator delete(void *object, size_t /*size*/) noexcept {
    operator delete(object);
}

void pool_open() {
    thread_pool.is_open = true;
}

void pool_close() {
    for (Chunk *chunk = thread_pool.newest, *older = nullptr; chunk; chunk = older) {
        older = chunk->older;
        chunk->pool = nullptr;
        if (!chunk->objects) std::free(chunk);
    }
    thread_pool = {};
}

#else

void pool_open() {}

void pool_close() {}

#endif
