/* Drawn lettering as fields, with its labels and a reading: all that the glyphs work from. */
#ifndef STELE_TESTS_SUPPORT_PANEL_H
#define STELE_TESTS_SUPPORT_PANEL_H

#include "engine/glyphs/glyphs.h"
#include "tests/support/lettering.h"

enum { PANEL_HEIGHT = 40, PANEL_MOST = 100 };

typedef struct {
    stele_field fields[2];
    stele_fields all;
    stele_plane truth;
    stele_box boxes[PANEL_MOST];
    int first; /* The first letter, and sign, of the test's own line. */
    stele_label items[2 * PANEL_MOST];
    stele_labels labels;
    stele_reading reading;
    stele_alignment alignment;
    stele_fill fill;
    stele_glyph_task task;
    stele_outcome outcomes[PANEL_MOST];
} panel;

/* Lower-case letters are masked, and the others get labels. */
void panel_add_field(panel *s, const char *text, lettering design);

/* The object's line and its reading go below two sound lines, which have every letter but F. */
panel *panel_cut(const char *object, const char *reading, lettering design);

/* Aligns by the labels, places and draws. */
void panel_supply(panel *s);

void panel_release(panel *s);

/* One character for each letter of the last line: . found, ~ mended, + supplied, ? doubtful; and
 * if missing, its reason: Frame, Mask, Room, Glyph, Erased, or X for no fit. */
const char *panel_describe(const panel *s);

/* The correlation of the result with the truth, over the damage. */
double panel_likeness(const panel *s);

#endif
