#include "server/worker/viewing.h"

#include <glib.h>

#include "engine/tiles/cache.h"
#include "engine/watch.h"

/* It lasts as long as the worker, and its files go with the process. */
static stele_tile_cache cache = {.most_bytes = UINT64_C(2) << 30};

static const double KEPT_SECONDS = 600;

bool stele_viewing_tidy(void)
{
    stele_tile_cache_forget(&cache, stele_now() - KEPT_SECONDS);
    return cache.entries.length > 0;
}

stele_status stele_viewing_run(json_t **done, const json_t *task, stele_error *err)
{
    const char *hash = NULL, *wanted = NULL, *blobs = NULL, *staging = NULL;
    json_unpack((json_t *)task, "{s:s, s?s, s:s, s:s}", "hash", &hash, "view", &wanted, "blobs",
                &blobs, "staging", &staging);
    int width = 0, height = 0;
    g_autofree char *blob = g_build_filename(blobs, hash, NULL);
    if (stele_tile_cache_admit(&cache, hash, &(stele_file){.path = blob}, &width, &height, err))
        return err->status;

    stele_iiif_view view = {0};
    g_autofree char *path = g_build_filename(staging, STELE_VIEW_FILE, NULL);
    if (wanted && (stele_iiif_parse(&view, wanted, width, height, err) ||
                   stele_tile_cache_render(&cache, &view, path, err)))
        return err->status;
    *done = json_pack("{s:i, s:i}", "width", width, "height", height);
    return STELE_OK;
}
