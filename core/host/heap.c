// A small compile touches about 350 new pages of the heap, and a fault for each would take a sixth of its time.
#define _DEFAULT_SOURCE // NOLINT: the C library names it. It declares madvise.
#include "host/host.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE) && !defined(__SANITIZE_ADDRESS__)

enum { HUGE_PAGE = 2 << 20, KEPT_BLOCK = 31 << 20 };

// Volatile, or the compiler would drop the allocations that nothing uses.
static void *volatile block;

// All of this is legal with any allocator, and only pays with glibc's.
void host_prepare_heap(void) {
    // Once glibc has unmapped a block, it takes smaller ones from the heap, which it no longer shrinks when they go.
    // The arrays for one very long function are nearly this large, which is the most that it will learn.
    block = malloc(KEPT_BLOCK);
    free(block);
    block = malloc(2 * HUGE_PAGE);
    if (!block) return;
    size_t before_page = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    bool is_granted = madvise((char *)block + before_page, HUGE_PAGE, MADV_HUGEPAGE) == 0;
    free(block);
    // This is never touched or freed, so that what is allocated next lies in the huge page.
    if (is_granted) block = malloc(before_page);
}

#else

void host_prepare_heap(void) {}

#endif
