/* The pictures that were looked at last, each kept as a pyramid under its hash. One thread. */
#ifndef STELE_ENGINE_TILES_CACHE_H
#define STELE_ENGINE_TILES_CACHE_H

#include <glib.h>
#include <stdint.h>

#include "engine/file.h"
#include "engine/tiles/view.h"

/* Starts all zero but for its limit. */
typedef struct {
    /* After each view, pictures go until the rest fit in this much disk, but never the last one
     * shown. */
    uint64_t most_bytes;
    GQueue entries; /* The one used last is first. */
} stele_tile_cache;

/* Gives a picture's size as displayed. Only one that is not in the cache is read from `file`,
 * which may be deleted afterwards; and as yet only its header. */
stele_status stele_tile_cache_admit(stele_tile_cache *cache, const char *hash,
                                    const stele_file *file, int *width, int *height,
                                    stele_error *err);

/* Writes a view of the picture last admitted. If that fails, the picture goes. */
stele_status stele_tile_cache_render(stele_tile_cache *cache, const stele_iiif_view *view,
                                     const char *path, stele_error *err);

/* Lets go of the pictures that were not admitted after this time, by stele_now; of all, for
 * INFINITY. */
void stele_tile_cache_forget(stele_tile_cache *cache, double time);

#endif
