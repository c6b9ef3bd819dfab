/* A field made ready for reading: small, of one contrast, and marked where it cannot be trusted. */
#ifndef STELE_ENGINE_ALIGN_PAGE_H
#define STELE_ENGINE_ALIGN_PAGE_H

#include "engine/object/field.h"
#include "engine/watch.h"

enum { STELE_PAGE_LETTER_HEIGHT = 28 };

typedef struct {
    float scale; /* Its pixels to one of the field's. */
    stele_plane grey;
    stele_plane trust; /* 1 on the intact face, less in the damage, 0 on its rim and elsewhere. */
    stele_plane damage;
} stele_page;

/* Whether letters of that height are large enough to read, and few enough to search for. */
bool stele_page_is_searchable(const stele_field *field, float letter_height);

/* letter_height is in the field's pixels. false when memory ran out. Always release *out. */
bool stele_page_make(stele_page *out, const stele_field *field, float letter_height);

/* The levelled grooves of a page's grey and trust, or of parts cut from them, at a scale where a
 * letter is `height` cells tall. The caller owns the result. */
stele_plane stele_page_grooves(const stele_plane *grey, const stele_plane *trust, int width,
                               int rows, int height);

/* Between two steps of a search: fails if the last ran out of memory, or the watch cancels. */
static inline stele_status stele_search_go_on(bool ok, const stele_watch *watch, stele_error *err)
{
    return ok ? stele_watch_tell(watch, (stele_progress){"aligning", 0, 0}, err)
              : stele_fail_memory(err);
}

/* Accepts all zero, and leaves it so. */
void stele_page_release(stele_page *page);

#endif
