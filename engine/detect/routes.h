/* Trails as they lie in the scene, cut down to the stretches that writing cannot explain. */
#ifndef STELE_ENGINE_DETECT_ROUTES_H
#define STELE_ENGINE_DETECT_ROUTES_H

#include "engine/detect/looks.h"

typedef struct {
    float x, y;
    float across_x, across_y; /* One pixel, at right angles to the route. */
    float length, gain;       /* Of the step to here. */
    float depth;              /* The furrow's, in tone. */
} stele_station;

typedef struct {
    stele_station *stations;
    int count;
    int strays[2]; /* How many at each end may belong to a letter that it has run on into. */
} stele_crack_route;

static inline float stele_station_sample(const stele_station *at, const stele_plane *plane,
                                         float offset)
{
    return stele_plane_sample(plane, at->x + offset * at->across_x, at->y + offset * at->across_y);
}

/* How far the tone is above the ground there. */
static inline float stele_station_relief(const stele_station *at, const stele_looks *looks,
                                         float offset)
{
    return stele_station_sample(at, &looks->tone, offset) -
           stele_station_sample(at, &looks->ground, offset);
}

/* The unbroken furrows, dark or pale, that are no ruled lines. They keep off `barred`, a shape.
 * The array owns their stations. NULL when memory ran out. */
GArray *stele_crack_routes_find(const stele_looks *looks, const stele_plane *barred);

#endif
