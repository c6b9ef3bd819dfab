/* Cuts V-shaped grooves into a plane of depths, whose unit is its own pixel. */
#ifndef STELE_SAMPLE_CHISEL_H
#define STELE_SAMPLE_CHISEL_H

#include "engine/image/plane.h"
#include "engine/random.h"
#include "sample/alphabet.h"

/* The stroke's points are in pixels, and `size` is the letter height that sets its widths. */
void cut_stroke(stele_plane *depth, const stroke *path, float size);

typedef struct {
    point middle; /* Of the top line. */
    float height, most_width;
    float slope;
} line_place;

/* Cuts a line of Leiden text as it stood on the stone: in capitals, without what the editor
 * added, and with interpuncts between the words. No two letters come out quite alike. */
void cut_line(stele_plane *depth, const char *leiden, line_place place, stele_random *random);

#endif
