/* A back end's memory and plans that end together. After a fault every request gives NULL, which
 * is harmless since every operation is then skipped. */
#ifndef STELE_ENGINE_NN_ARENA_H
#define STELE_ENGINE_NN_ARENA_H

#include "engine/error.h"
#include "kernels/backend.h"

/* Start it as {.backend = backend}. */
typedef struct {
    stele_backend *backend;
    struct stele_holding *holdings;
} stele_arena;

void *stele_arena_memory(stele_arena *arena, size_t bytes);
void *stele_arena_zeros(stele_arena *arena, size_t bytes);

/* Zeroed, and open to the host. */
void *stele_arena_shared(stele_arena *arena, size_t bytes);

/* Not zeroed. */
stele_tensor stele_arena_tensor(stele_arena *arena, stele_type type, size_t rows, int channels);

void *stele_arena_upload(stele_arena *arena, const void *host, size_t bytes);

/* Uploads and frees `host`; NULL there counts as running out of memory. */
void *stele_arena_adopt(stele_arena *arena, void *host, size_t bytes);

stele_plan *stele_arena_plan(stele_arena *arena, stele_filter *filter, stele_layout from,
                             const stele_region *onto);

/* Leaves the arena empty and usable. */
void stele_arena_release(stele_arena *arena);

/* Turns a fault into an error. Lack of memory is then forgotten, since the next job may fit. */
stele_status stele_backend_check(stele_backend *backend, stele_error *err);

#endif
