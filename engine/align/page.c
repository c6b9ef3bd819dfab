#include "engine/align/page.h"

#include <math.h>

#include "engine/align/grooves.h"
#include "kernels/integers.h"

static const float WORN_TRUST = 0.8F;
/* Contrast is limited to this many times the usual, so that no crack or hole drowns a letter. */
static const float HARSHEST = 3;
static const float GLARE = 0.8F; /* What is lighter than its ground is less often a stroke. */
static const float RIM = 0.8F;   /* Pixels. */

static void even_contrast(stele_plane *grey, const stele_plane *intact)
{
    double squares = 1e-9, count = 1;
    for (size_t i = 0; i < stele_plane_area(grey); i++) {
        squares += intact->values[i] * grey->values[i] * grey->values[i];
        count += intact->values[i];
    }
    float usual = (float)sqrt(squares / count);
    for (size_t i = 0; i < stele_plane_area(grey); i++) {
        float value = grey->values[i] / usual;
        grey->values[i] = HARSHEST * tanhf((value > 0 ? GLARE : 1) * value / HARSHEST);
    }
}

/* 1 well within a soft area, falling to 0 at its outline. */
static float within(float share)
{
    return fmaxf(3 * share - 2, 0);
}

bool stele_page_is_searchable(const stele_field *field, float letter_height)
{
    enum { LOWEST = 7 /* Pixels. */, MOST_AREA = 20000 /* Squares of that height. */ };
    return letter_height >= LOWEST &&
           stele_plane_area(&field->grey) <= MOST_AREA * letter_height * letter_height;
}

bool stele_page_make(stele_page *out, const stele_field *field, float letter_height)
{
    float scale = STELE_PAGE_LETTER_HEIGHT / letter_height;
    int width = stele_max((int)lroundf(field->grey.width * scale), 1);
    int height = stele_max((int)lroundf(field->grey.height * scale), 1);
    *out = (stele_page){
        .scale = scale,
        .grey = stele_plane_resize(&field->grey, width, height),
        .trust = stele_plane_resize(&field->intact, width, height),
        .damage = stele_plane_resize(&field->damage, width, height),
    };
    stele_plane_replace(&out->trust, stele_plane_blur(&out->trust, RIM));
    stele_plane inside = stele_plane_blur(&out->damage, RIM);
    bool ok = out->grey.values && out->trust.values && inside.values;
    if (ok) even_contrast(&out->grey, &out->trust);
    for (size_t i = 0; ok && i < stele_plane_area(&inside); i++)
        out->trust.values[i] = within(out->trust.values[i]) + WORN_TRUST * within(inside.values[i]);
    stele_plane_release(&inside);
    return ok;
}

stele_plane stele_page_grooves(const stele_plane *grey, const stele_plane *trust, int width,
                               int rows, int height)
{
    stele_plane small = stele_plane_resize(grey, width * STELE_CELL, rows * STELE_CELL);
    stele_plane weights = stele_plane_resize(trust, width * STELE_CELL, rows * STELE_CELL);
    stele_plane grooves = stele_grooves_trace(&small, &weights);
    if (!stele_grooves_level(&grooves, height)) stele_plane_release(&grooves);
    stele_plane_release(&weights);
    stele_plane_release(&small);
    return grooves;
}

void stele_page_release(stele_page *page)
{
    stele_plane_release(&page->damage);
    stele_plane_release(&page->trust);
    stele_plane_release(&page->grey);
}
