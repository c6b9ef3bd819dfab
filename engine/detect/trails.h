/* The smooth paths down a plane that gather the most evidence. */
#ifndef STELE_ENGINE_DETECT_TRAILS_H
#define STELE_ENGINE_DETECT_TRAILS_H

#include "engine/detect/shapes.h"

enum { STELE_HEADINGS = 17 };

/* Radians from straight down, towards the right. They span a little over half of all directions. */
static inline float stele_heading_angle(int heading)
{
    return (float)((2 * heading + 1 - STELE_HEADINGS) * 3.5 * G_PI / 180);
}

typedef struct {
    int x;
    float gain;
} stele_trail_step;

typedef struct {
    int top, count;           /* Its rows. */
    stele_trail_step steps[]; /* One for each. */
} stele_trail;

/* gains has a plane for each heading: what a pixel's length of path earns there, or loses. They are
 * spent. A step to the next heading costs `turn`. Returns the trails that earn over `least`, the
 * best first, in an array that owns them. One that meets a better one ends there. NULL when memory
 * ran out, now or for the gains. */
GPtrArray *stele_trails_find(stele_plane gains[STELE_HEADINGS], float turn, float least);

#endif
