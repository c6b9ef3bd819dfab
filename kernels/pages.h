/* Memory for large arrays. */
#ifndef STELE_KERNELS_PAGES_H
#define STELE_KERNELS_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>

/* Not cleared, and aligned to a cache line; NULL when memory ran out. Release it with free().
 * A large array gets huge pages, which spare faults and TLB misses if all of it is used. */
static inline void *stele_pages_allocate(size_t bytes)
{
    enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };
    bool huge = bytes >= HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : CACHE_LINE, bytes)) return NULL;
    if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

#endif
