#include "engine/nn/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct stele_holding {
    struct stele_holding *next;
    void *memory, *shared;
    stele_plan *plan;
} holding;

/* NULL after a fault. */
static holding *hold(stele_arena *arena)
{
    if (arena->backend->fault) return NULL;
    holding *added = calloc(1, sizeof *added);
    stele_backend_has(arena->backend, added);
    if (!added) return NULL;
    added->next = arena->holdings;
    return arena->holdings = added;
}

void *stele_arena_memory(stele_arena *arena, size_t bytes)
{
    holding *added = hold(arena);
    if (!added) return NULL;
    STELE_DO(arena->backend, allocate, &added->memory, bytes);
    return added->memory;
}

void *stele_arena_zeros(stele_arena *arena, size_t bytes)
{
    void *memory = stele_arena_memory(arena, bytes);
    STELE_DO(arena->backend, clear, memory, bytes);
    return memory;
}

void *stele_arena_shared(stele_arena *arena, size_t bytes)
{
    holding *added = hold(arena);
    if (!added) return NULL;
    STELE_DO(arena->backend, allocate_shared, &added->shared, bytes);
    return added->shared ? memset(added->shared, 0, bytes) : NULL;
}

stele_tensor stele_arena_tensor(stele_arena *arena, stele_type type, size_t rows, int channels)
{
    stele_tensor tensor = {NULL, type, (int)rows, channels};
    tensor.data = stele_arena_memory(arena, rows * stele_row_size(tensor));
    return tensor;
}

void *stele_arena_upload(stele_arena *arena, const void *host, size_t bytes)
{
    void *memory = stele_arena_memory(arena, bytes);
    STELE_DO(arena->backend, upload, memory, host, bytes);
    return memory;
}

void *stele_arena_adopt(stele_arena *arena, void *host, size_t bytes)
{
    stele_backend_has(arena->backend, host);
    void *memory = stele_arena_upload(arena, host, bytes);
    free(host);
    return memory;
}

stele_plan *stele_arena_plan(stele_arena *arena, stele_filter *filter, stele_layout from,
                             const stele_region *onto)
{
    holding *added = hold(arena);
    if (!added) return NULL;
    STELE_DO(arena->backend, plan_open, &added->plan, filter, from, onto);
    return added->plan;
}

void stele_arena_release(stele_arena *arena)
{
    while (arena->holdings) {
        holding *last = arena->holdings;
        const stele_backend_ops *ops = arena->backend->ops;
        arena->holdings = last->next;
        ops->plan_close(arena->backend, last->plan);
        ops->release_shared(arena->backend, last->shared);
        ops->release(arena->backend, last->memory);
        free(last);
    }
}

stele_status stele_backend_check(stele_backend *backend, stele_error *err)
{
    if (!backend->fault) return STELE_OK;
    if (backend->fault == STELE_FAULT_DEVICE) {
        stele_fail(err, STELE_ERR_DEVICE, NULL, "%s", backend->reason);
        return STELE_ERR_DEVICE;
    }
    backend->fault = STELE_FAULT_NONE;
    stele_fail(err, STELE_ERR_MEMORY, NULL, "%s", backend->reason);
    return STELE_ERR_MEMORY;
}
