#include "engine/tiles/cache.h"

#include <string.h>

#include "engine/tiles/pyramid.h"

/* Each holds a few files open. */
enum { MOST_PICTURES = 48 };

typedef struct {
    char *hash;
    stele_pyramid pyramid;
    double seen; /* By stele_now. */
} entry;

static void free_entry(void *item)
{
    entry *old = item;
    stele_pyramid_release(&old->pyramid);
    g_free(old->hash);
    g_free(old);
}

/* NULL if it is absent. */
static entry *take_out(stele_tile_cache *cache, const char *hash)
{
    for (GList *link = cache->entries.head; link; link = link->next) {
        entry *each = link->data;
        if (strcmp(each->hash, hash) != 0) continue;
        g_queue_delete_link(&cache->entries, link);
        return each;
    }
    return NULL;
}

static void trim(stele_tile_cache *cache)
{
    uint64_t bytes = 0;
    unsigned kept = 0;
    for (GList *link = cache->entries.head; link && kept < MOST_PICTURES; link = link->next) {
        bytes += stele_pyramid_bytes(&((entry *)link->data)->pyramid);
        if (kept && bytes > cache->most_bytes) break;
        kept++;
    }
    while (cache->entries.length > kept)
        free_entry(g_queue_pop_tail(&cache->entries));
}

stele_status stele_tile_cache_admit(stele_tile_cache *cache, const char *hash,
                                    const stele_file *file, int *width, int *height,
                                    stele_error *err)
{
    entry *wanted = take_out(cache, hash);
    if (!wanted) {
        stele_picture *picture = NULL;
        if (stele_picture_open(&picture, file, "image", err)) return err->status;
        wanted = g_new(entry, 1);
        *wanted = (entry){g_strdup(hash), .pyramid.picture = picture};
    }
    wanted->seen = stele_now();
    *width = wanted->pyramid.picture->width;
    *height = wanted->pyramid.picture->height;
    g_queue_push_head(&cache->entries, wanted);
    trim(cache);
    return STELE_OK;
}

stele_status stele_tile_cache_render(stele_tile_cache *cache, const stele_iiif_view *view,
                                     const char *path, stele_error *err)
{
    entry *last = g_queue_peek_head(&cache->entries);
    stele_status status = stele_pyramid_render(&last->pyramid, view, path, err);
    if (status) free_entry(g_queue_pop_head(&cache->entries));
    trim(cache);
    return status;
}

void stele_tile_cache_forget(stele_tile_cache *cache, double time)
{
    GQueue *entries = &cache->entries;
    while (entries->tail && ((entry *)entries->tail->data)->seen <= time)
        free_entry(g_queue_pop_tail(entries));
}
