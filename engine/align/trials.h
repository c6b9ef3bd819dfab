/* Every letter tried at every place of a page, at one height and width. */
#ifndef STELE_ENGINE_ALIGN_TRIALS_H
#define STELE_ENGINE_ALIGN_TRIALS_H

#include "engine/align/tracks.h"

enum { STELE_TRIAL_LETTER = 8 /* A letter's height, in cells. */ };

/* The page is scaled, in each direction, to suit one set of stencils; so trials can be compared. */
typedef struct {
    float height; /* Of the letters, in the page's pixels. */
    int rung;
    stele_plane likeness; /* To a letter: a row for each bin of columns, a value for each row. */
} stele_trial;

/* Fills in the likeness, which the caller releases. false when memory ran out. */
bool stele_trial_run(stele_trial *trial, const stele_page *page, const stele_stencils *stencils);

static inline int stele_trial_rows(const stele_trial *trial)
{
    return trial->likeness.width;
}

/* The track that passes through one of its rows at the middle of the page. */
stele_track stele_trial_follow(const stele_trial *trial, int row, float slope);

#endif
