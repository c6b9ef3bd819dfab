/* What the marked view tells apart, and how. Each kind differs from every other in its pattern or
 * its lightness, so none rests on hue alone. */
#ifndef STELE_ENGINE_VIEWS_MARKS_H
#define STELE_ENGINE_VIEWS_MARKS_H

#include "kernels/region.h"

typedef enum {
    STELE_MARK_TEXTURE,
    STELE_MARK_SURFACE,
    STELE_MARK_MENDED,
    STELE_MARK_SUPPLIED,
    STELE_MARK_DOUBTFUL,
    STELE_MARK_LOST,
    STELE_MARK_LEARNED,
    STELE_MARK_KINDS
} stele_mark;

typedef enum { STELE_PLAIN, STELE_DOTTED, STELE_HATCHED, STELE_CROSSED } stele_pattern;

typedef struct {
    const char *name, *meaning;
    unsigned char rgb[3];
    stele_pattern pattern;
} stele_mark_style;

extern const stele_mark_style stele_mark_styles[STELE_MARK_KINDS];
extern const char *const stele_pattern_names[];

typedef struct {
    stele_region *of[STELE_MARK_KINDS]; /* They share out the damage. NULL is empty. */
    float letter_height;                /* Patterns are drawn to suit it. */
} stele_marks;

/* Tints the pixel at (x, y), given as 8-bit RGB. */
void stele_marks_tint(const stele_marks *marks, stele_mark kind, int x, int y, unsigned char *rgb);

/* Accepts all zero, and leaves it so. */
void stele_marks_release(stele_marks *marks);

#endif
