/* Latin and Greek capitals, as the lines that a chisel or a pen follows. */
#ifndef STELE_ENGINE_ALIGN_SKELETONS_H
#define STELE_ENGINE_ALIGN_SKELETONS_H

#include <stdint.h>
#include <uchar.h>

enum { STELE_SKELETONS = 59, STELE_MOST_STROKES = 4, STELE_MOST_POINTS = 10 };

typedef struct {
    float x, y;
} stele_point;

typedef struct {
    int count;
    stele_point points[STELE_MOST_POINTS]; /* A smooth curve runs through them. */
} stele_curve;

/* In letter heights: x to the right, and y down from the top line. */
typedef struct {
    const char32_t *letters;                 /* The folded letters that may be written so. */
    stele_curve strokes[STELE_MOST_STROKES]; /* Unused ones have no points. */
} stele_skeleton;

/* A letter's most formal shape comes before its others. */
extern const stele_skeleton stele_skeletons[STELE_SKELETONS];

/* The first skeleton of a letter from index `from` on, or STELE_SKELETONS if there is none. */
int stele_skeleton_find(uint32_t letter, int from);

/* The corners of the box around its points. */
void stele_skeleton_bounds(const stele_skeleton *skeleton, stele_point *least, stele_point *most);

/* Whole positions are the curve's own points. */
stele_point stele_curve_at(const stele_curve *curve, float position);

#endif
