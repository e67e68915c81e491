// Lua tells its allocator the size of what it frees, and a state belongs to one thread, so small blocks need no headers
// and no locks. A page holds blocks of one size. Once it is empty it serves any size, in order from its start, which
// keeps what is made together close together however often the collector has run.
#include "bind/state.h"

#include "base/arena.h"

#include <lauxlib.h>
#include <stdlib.h>

// A region is small enough to come from malloc's heap, not from a mapping of its own.
enum { GRAIN = 8, LARGEST_BLOCK = 256, PAGE_BYTES = 8 << 10, REGION_BYTES = 14 * PAGE_BYTES };

typedef struct Block {
    struct Block *next;
} Block;

// It stands at the start of its PAGE_BYTES, which are aligned.
typedef struct Page {
    struct Page *next, **link; // in a list of pages with room; `link` is NULL while it is full
    Block *freed;
    uint32_t untouched; // the offset of the first byte never handed out
    uint32_t used;      // blocks
} Page;

typedef struct Pools {
    Page *with_room[LARGEST_BLOCK / GRAIN + 1]; // by size, in grains
    Page *empty;
    Block *regions;   // each starts with the link to the one before
    char *next, *end; // the unused pages of the latest
    bool shows_warnings, is_in_warning;
} Pools;

static void link_page(Page **list, Page *page) {
    page->next = *list;
    page->link = list;
    if (*list) (*list)->link = &page->next;
    *list = page;
}

static void unlink_page(Page *page) {
    *page->link = page->next;
    if (page->next) page->next->link = page->link;
    page->link = NULL;
}

static Page *page_of(void *block) {
    return (Page *)((char *)block - (uintptr_t)block % PAGE_BYTES);
}

static bool add_region(Pools *pools) {
    Block *region = malloc(REGION_BYTES + PAGE_BYTES);
    if (!region) return false;
    region->next = pools->regions;
    pools->regions = region;
    pools->next = (char *)page_of((char *)region + PAGE_BYTES);
    pools->end = pools->next + REGION_BYTES;
    return true;
}

static OUT_OF_LINE Page *add_page(Pools *pools, Page **list) {
    Page *page = pools->empty;
    if (page) {
        unlink_page(page);
    } else {
        if (pools->next == pools->end && !add_region(pools)) return NULL;
        page = (Page *)pools->next;
        pools->next += PAGE_BYTES;
    }
    *page = (Page){.untouched = sizeof(Page)};
    link_page(list, page);
    return page;
}

static size_t in_grains(size_t size) {
    return (size + GRAIN - 1) / GRAIN;
}

static void *take(Pools *pools, size_t size) {
    if (size > LARGEST_BLOCK) return malloc(size);
    size_t grains = in_grains(size);
    Page *page = pools->with_room[grains];
    if (!page) page = add_page(pools, &pools->with_room[grains]);
    if (!page) return NULL;
    Block *block = page->freed;
    if (block) {
        page->freed = block->next;
    } else {
        block = (Block *)((char *)page + page->untouched);
        page->untouched += (uint32_t)(grains * GRAIN);
    }
    page->used++;
    if (!page->freed && page->untouched + grains * GRAIN > PAGE_BYTES) unlink_page(page);
    return block;
}

static void give_back(Pools *pools, Block *block, size_t size) {
    if (size > LARGEST_BLOCK) {
        free(block);
        return;
    }
    Page *page = page_of(block);
    block->next = page->freed;
    page->freed = block;
    if (!page->link) link_page(&pools->with_room[in_grains(size)], page);
    if (--page->used) return;
    unlink_page(page);
    link_page(&pools->empty, page);
}

static OUT_OF_LINE void *resize(Pools *pools, void *block, size_t old_size, size_t size) {
    if (old_size > LARGEST_BLOCK && size > LARGEST_BLOCK) return realloc(block, size);
    void *moved = take(pools, size);
    if (!moved) return NULL;
    memcpy(moved, block, old_size < size ? old_size : size);
    give_back(pools, block, old_size);
    return moved;
}

static void *allocate(void *pools, void *block, size_t old_size, size_t size) {
    if (!block) return size ? take(pools, size) : NULL;
    if (size) return resize(pools, block, old_size, size);
    give_back(pools, block, old_size);
    return NULL;
}

static void free_pools(Pools *pools) {
    while (pools->regions) {
        Block *region = pools->regions;
        pools->regions = region->next;
        free(region);
    }
    free(pools);
}

// lua_newstate leaves `warn` silent for good, where luaL_newstate lets "@on" and "@off" switch it.
static void write_warning(void *context, const char *piece, int continues) {
    Pools *pools = context;
    if (!pools->is_in_warning && !continues && *piece == '@') {
        if (strcmp(piece, "@on") == 0) pools->shows_warnings = true;
        if (strcmp(piece, "@off") == 0) pools->shows_warnings = false;
        return;
    }
    if (pools->shows_warnings) {
        (void)fprintf(stderr, "%s%s%s", pools->is_in_warning ? "" : "Lua warning: ", piece, continues ? "" : "\n");
    }
    pools->is_in_warning = continues;
}

lua_State *state_new(void) {
    if (HAS_ADDRESS_SANITIZER) return luaL_newstate(); // which sees only what comes from malloc
    Pools *pools = calloc(1, sizeof *pools);
    if (!pools) return NULL;
    lua_State *L = lua_newstate(allocate, pools);
    if (L) {
        lua_setwarnf(L, write_warning, pools);
    } else {
        free_pools(pools);
    }
    return L;
}

void state_close(lua_State *L) {
    void *pools = NULL;
    bool has_pools = lua_getallocf(L, &pools) == allocate;
    lua_close(L);
    if (has_pools) free_pools(pools);
}
