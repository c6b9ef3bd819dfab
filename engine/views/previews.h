/* Small JPEGs of a restoration, for a page that is made where no picture is decoded. */
#ifndef STELE_ENGINE_VIEWS_PREVIEWS_H
#define STELE_ENGINE_VIEWS_PREVIEWS_H

#include "engine/views/paint.h"

enum { STELE_SHOWN_BEFORE, STELE_SHOWN_AFTER, STELE_SHOWN_MARKED, STELE_SHOWN_KINDS };

typedef struct {
    stele_box box; /* What it shows of the picture. */
    GBytes *jpegs[STELE_SHOWN_KINDS];
} stele_preview;

/* The whole picture, and then the damage from closer if that shows much more. */
typedef struct stele_previews {
    stele_preview views[2];
    int count;
} stele_previews;

/* On success the caller owns *out; on failure it is NULL. */
stele_status stele_previews_make(stele_previews **out, const stele_repair *repair,
                                 stele_error *err);

/* A box of any picture, or all of it for an empty box, at most `side` pixels long. On success the
 * caller owns *jpeg; on failure it is NULL. */
stele_status stele_preview_file(GBytes **jpeg, const stele_file *file, stele_box box, int side,
                                const stele_watch *watch, stele_error *err);

/* Accepts NULL. */
void stele_previews_free(stele_previews *previews);

#endif
