/* A track cut from its page and made level, with what each letter would gain at each place. */
#ifndef STELE_ENGINE_ALIGN_RIBBON_H
#define STELE_ENGINE_ALIGN_RIBBON_H

#include "engine/align/tracks.h"

enum {
    STELE_RIBBON_LETTER = 12, /* A letter's height, in cells. */
    STELE_RIBBON_ROWS = 22,
    STELE_RIBBON_RUNGS = 5, /* Tried around the track's own. */
};

/* A column is a cell wide. Places are in cells, with the first one's left edge at 0. */
typedef struct {
    stele_track track;
    float knot_step; /* Between the track's sags, in the page's pixels. */
    /* Narrow writing is widened, by `zoom`, to this rung: its letters need enough columns. */
    int rung;
    float zoom;
    float start; /* From the track's middle to the ribbon's left end, in cells. */
    int columns;
    stele_plane grooves;
    stele_plane hidden; /* One row: the share of each column under the damage, as a running sum. */

    /* The rest follows from the stencils that it was scored with. */
    int advances[STELE_SKELETONS][STELE_RIBBON_RUNGS]; /* 0 for a skeleton that was not tried. */
    stele_plane gains;   /* A row for each of those, by the letter's left edge. */
    stele_plane writing; /* One row: the best free choice of letters' gain, as a running sum. */
} stele_ribbon;

/* false when memory ran out. Always release *out. */
bool stele_ribbon_cut(stele_ribbon *out, const stele_page *page, stele_track track);

/* false when memory ran out. */
bool stele_ribbon_score(stele_ribbon *ribbon, const stele_stencils *stencils);

/* The last step of the best free choice of letters up to a column. */
typedef struct {
    float total;
    int advance, skeleton; /* The skeleton is -1 for a column that is left blank. */
} stele_free_step;

/* One for each column from `left` to `right`, both included, of a ribbon that was scored. No letter
 * is `barred`, which may be 0. The caller frees them with g_free. */
stele_free_step *stele_ribbon_read(const stele_ribbon *ribbon, int left, int right,
                                   uint32_t barred);

/* The stencils' rung for one of the ribbon's. */
static inline int stele_ribbon_rung(const stele_ribbon *ribbon, int own)
{
    return ribbon->rung + own - STELE_RIBBON_RUNGS / 2;
}

static inline float *stele_ribbon_gains(const stele_ribbon *ribbon, int skeleton, int own_rung)
{
    return stele_plane_row(&ribbon->gains, skeleton * STELE_RIBBON_RUNGS + own_rung);
}

/* Over the columns from `left` up to `right`, of one of the running sums. */
static inline float stele_ribbon_sum(const stele_plane *running, int left, int right)
{
    return running->values[right] - running->values[left];
}

/* A place on the ribbon in the page's pixels, and back. */
stele_point stele_ribbon_leave(const stele_ribbon *ribbon, stele_point place);
stele_point stele_ribbon_enter(const stele_ribbon *ribbon, stele_point pixel);

/* Accepts all zero, and leaves it so. */
void stele_ribbon_release(stele_ribbon *ribbon);

#endif
