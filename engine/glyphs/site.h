/* What the object still shows of a letter's place, and what that says of a glyph laid there. */
#ifndef STELE_ENGINE_GLYPHS_SITE_H
#define STELE_ENGINE_GLYPHS_SITE_H

#include "engine/glyphs/dictionary.h"

/* Part of the picture's field, at the scale of marks. */
typedef struct {
    stele_box box;
    stele_plane damage, intact;
    stele_plane trust;   /* 1 where intact, less where worn, and 0 where nothing is left. */
    stele_plane marks;   /* With worn ones strengthened. */
    stele_plane trusted; /* Marks times trust. */
    bool silent;         /* Nothing at all is left. */
} stele_site;

/* A glyph at the size at which it would be drawn. */
typedef struct {
    const stele_glyph *glyph;
    float width, height, drop; /* In the field's pixels. */
    stele_plane marks, energy; /* The second is where its strokes are, and sums to 1. */
} stele_stamp;

/* How a glyph compares with some of a site. */
typedef struct {
    float share;    /* Of the energy of the glyph's marks that falls there. */
    float likeness; /* Their correlation, less where the site is nearly blank. */
} stele_check;

typedef struct {
    float covered;     /* The share under the damage. */
    stele_check bare;  /* On intact surface. */
    stele_check known; /* On that, and on worn surface. */
} stele_testimony;

/* Columns before `left` and from `right` on are other letters', and are not heeded. `fill` may be
 * NULL. false when memory ran out. Always release *out. */
bool stele_site_read(stele_site *out, const stele_field *field, const stele_fill *fill,
                     stele_box box, float line_height, float left, float right);

void stele_site_release(stele_site *site);

/* At a line's height, and made wider by `stretch`. As above. */
bool stele_stamp_make(stele_stamp *out, const stele_glyph *glyph, float line_height, float stretch);

void stele_stamp_release(stele_stamp *stamp);

/* How much better the glyph, centred on (x, y) of the field, explains the site than blank surface
 * does: over 1 for a whole letter that is there, under 0 for one that is not, 0 if none can say. */
float stele_site_gain(const stele_site *site, const stele_stamp *stamp, float x, float y);

stele_testimony stele_site_examine(const stele_site *site, const stele_stamp *stamp, float x,
                                   float y);

/* Moves (x, y) to where the stamp lies when it is tried there: on the site's coarser grid. */
void stele_site_snap(const stele_site *site, const stele_stamp *stamp, float *x, float *y);

#endif
