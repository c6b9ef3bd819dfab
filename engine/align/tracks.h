/* Where a page's lines of writing may run, whatever they say. */
#ifndef STELE_ENGINE_ALIGN_TRACKS_H
#define STELE_ENGINE_ALIGN_TRACKS_H

#include "engine/align/page.h"
#include "engine/align/stencils.h"

enum { STELE_KNOTS = 24 };

/* In the page's pixels. */
typedef struct {
    float x, y;              /* The middle of its writing. */
    float slope;             /* Pixels down for each pixel across. */
    float slant;             /* How far its letters lean to the right, in their own heights. */
    float height;            /* Of its letters. */
    int rung;                /* How wide they are. */
    float evidence;          /* That there is writing on it. */
    float sags[STELE_KNOTS]; /* How far it bends down, at even steps across the page. */
} stele_track;

typedef struct {
    stele_track *items; /* From the top down. For g_free. */
    int count;
} stele_tracks;

/* Tracks that are no further apart than this cannot both be lines. */
#define STELE_TRACKS_CLOSEST 0.8F

/* How far `lower` runs below `upper`, in their letters' heights. */
float stele_tracks_apart(const stele_track *upper, const stele_track *lower);

/* Errs on the side of too many: a moulding may give one too. */
stele_status stele_tracks_find(stele_tracks *out, const stele_page *page,
                               const stele_repertoire *repertoire, const stele_watch *watch,
                               stele_error *err);

#endif
