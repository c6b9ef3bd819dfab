/* Signs that what lies under the mask is the hand's writing, measured on a coarse grid. */
#ifndef STELE_ENGINE_FILL_CLUES_H
#define STELE_ENGINE_FILL_CLUES_H

#include "engine/fill/hand.h"

enum { STELE_CLUE_CELL = 12 }; /* A cell's side, in a sketch's pixels. */

/* Where there is no writing, `sum` is on average 0, and has about this variance. */
typedef struct {
    float sum, variance;
} stele_clue;

typedef struct {
    bool judged; /* If not, the cell holds no traces, and its clues are 0. */
    int patch;   /* Cells of one patch of damage share a number, once they are given one. */
    float grain; /* The logarithm of the strength of its finest detail. */
    float cover; /* The share of its window that is damage; 0 if too little to compare. */
    stele_clue continues; /* It carries on the strokes at the mask's edge. */
    stele_clue resembles; /* It is more like the hand's letters as it lies than turned over. */
    stele_clue stands;    /* And than on its side. So is rubble, if it is lit as the letters are. */
} stele_clue_cell;

typedef struct {
    int width, height;
    stele_clue_cell *cells; /* [y][x]. Always free them with g_free. */
} stele_clues;

/* `damaged` is the picture under its mask, and `expected` what the sound pixels alone suggest
 * there, or 0. Only cells whose middles are `wanted`, and whose marks are faint, are judged. */
stele_status stele_clues_measure(stele_clues *out, const stele_hand *hand,
                                 const stele_sketch *damaged, const stele_plane *expected,
                                 const stele_plane *wanted, const stele_watch *watch,
                                 stele_error *err);

#endif
