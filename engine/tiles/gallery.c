#include "engine/tiles/gallery.h"

#include <string.h>

#include "engine/tiles/pyramid.h"

/* Each holds a few files open. */
enum { MOST_PICTURES = 48 };

typedef struct {
    char *hash;
    stele_pyramid pyramid;
    double seen; /* By stele_now. */
} exhibit;

struct stele_gallery {
    GQueue exhibits; /* The one used last is first. */
    uint64_t most_bytes;
};

static void free_exhibit(void *item)
{
    exhibit *old = item;
    stele_pyramid_release(&old->pyramid);
    g_free(old->hash);
    g_free(old);
}

/* NULL if it is absent. */
static exhibit *take_out(stele_gallery *gallery, const char *hash)
{
    for (GList *link = gallery->exhibits.head; link; link = link->next) {
        exhibit *each = link->data;
        if (strcmp(each->hash, hash) != 0) continue;
        g_queue_delete_link(&gallery->exhibits, link);
        return each;
    }
    return NULL;
}

static void trim(stele_gallery *gallery)
{
    uint64_t bytes = 0;
    unsigned kept = 0;
    for (GList *link = gallery->exhibits.head; link && kept < MOST_PICTURES; link = link->next) {
        bytes += stele_pyramid_bytes(&((exhibit *)link->data)->pyramid);
        if (kept && bytes > gallery->most_bytes) break;
        kept++;
    }
    while (gallery->exhibits.length > kept)
        free_exhibit(g_queue_pop_tail(&gallery->exhibits));
}

stele_gallery *stele_gallery_new(uint64_t most_bytes)
{
    stele_gallery *gallery = g_new(stele_gallery, 1);
    *gallery = (stele_gallery){G_QUEUE_INIT, most_bytes};
    return gallery;
}

stele_status stele_gallery_admit(stele_gallery *gallery, const char *hash, const stele_file *file,
                                 int *width, int *height, stele_error *err)
{
    exhibit *wanted = take_out(gallery, hash);
    if (!wanted) {
        stele_picture *picture = NULL;
        if (stele_picture_open(&picture, file, "image", err)) return err->status;
        wanted = g_new(exhibit, 1);
        *wanted = (exhibit){g_strdup(hash), .pyramid.picture = picture};
    }
    wanted->seen = stele_now();
    *width = wanted->pyramid.picture->width;
    *height = wanted->pyramid.picture->height;
    g_queue_push_head(&gallery->exhibits, wanted);
    trim(gallery);
    return STELE_OK;
}

stele_status stele_gallery_render(stele_gallery *gallery, const stele_iiif_view *view,
                                  const char *path, stele_error *err)
{
    exhibit *last = g_queue_peek_head(&gallery->exhibits);
    stele_status status = stele_pyramid_render(&last->pyramid, view, path, err);
    if (status) free_exhibit(g_queue_pop_head(&gallery->exhibits));
    trim(gallery);
    return status;
}

void stele_gallery_forget(stele_gallery *gallery, double time)
{
    GQueue *exhibits = &gallery->exhibits;
    while (exhibits->tail && ((exhibit *)exhibits->tail->data)->seen <= time)
        free_exhibit(g_queue_pop_tail(exhibits));
}

void stele_gallery_free(stele_gallery *gallery)
{
    if (!gallery) return;
    g_queue_clear_full(&gallery->exhibits, free_exhibit);
    g_free(gallery);
}
