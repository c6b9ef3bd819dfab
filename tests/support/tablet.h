/* A lettered field in memory, with its truth, to damage and mend without files. */
#ifndef STELE_TESTS_SUPPORT_TABLET_H
#define STELE_TESTS_SUPPORT_TABLET_H

#include "engine/fill/strokes.h"
#include "engine/random.h"
#include "tests/support/lettering.h"

enum { TABLET_MOST_LETTERS = 100 };

typedef struct {
    stele_field fields[2]; /* Its own, and any exemplar's. */
    int field_count;
    stele_box boxes[TABLET_MOST_LETTERS];
    stele_plane truth;
    stele_random random;
    stele_fill fill;
} tablet;

/* As lettering_write. Valid until the test ends. */
tablet *tablet_write(lettering design, const char *text);

/* What becomes of the surface: so much of it, with so much grain and blots, in another tone. */
typedef struct {
    float kept, grain, blots, tone;
} harm;

/* Harms a box and masks it. */
void tablet_harm(tablet *t, stele_box box, harm how);

/* Masks a box, and leaves it as it is. */
void tablet_mask(tablet *t, stele_box box);

/* Gouges and masks a straight line through (x, y), from edge to edge. */
void tablet_scratch(tablet *t, float x, float y, float angle, float width);

/* Mends it from blank surface, into t->fill. */
stele_status tablet_mend(tablet *t, stele_traces traces, const stele_watch *watch);

/* These look only under the mask within a box. The first two compare the result with the truth, at
 * the scale of strokes: their correlation, and the one's strength over the other's. */
float tablet_likeness(const tablet *t, stele_box box);
float tablet_marks(const tablet *t, stele_box box);
float tablet_share(const tablet *t, const stele_plane *plane, stele_box box);

#endif
