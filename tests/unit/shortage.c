#include "tests/unit/shortage.h"

#include <stdatomic.h>
#include <stddef.h>

static atomic_long allowance = -1;

int shortage_after(int allocations)
{
    return (int)atomic_exchange(&allowance, allocations);
}

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chose these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t size)
{
    return allowance-- == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allowance-- == 0 ? NULL : __real_calloc(count, size);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */
