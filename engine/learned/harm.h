/* Made-up damage, for networks to learn from. Its strength and grain are drawn from wide ranges,
 * since no two objects weather alike. `letter` is a letter's height, in the planes' pixels. */
#ifndef STELE_ENGINE_LEARNED_HARM_H
#define STELE_ENGINE_LEARNED_HARM_H

#include "engine/image/plane.h"
#include "engine/random.h"

typedef enum {
    STELE_HARM_SCRATCH, /* A wandering groove, under which nothing survives. */
    STELE_HARM_NOISE,   /* A weathered patch, where the writing is faint under grain. */
} stele_harm;

/* Sets to 1 the outline of one piece of damage that passes through (x, y). */
void stele_harm_outline(stele_plane *mask, stele_harm harm, float x, float y, float letter,
                        stele_random *random);

/* Damages three planes of detail, whose root mean square is `contrast`, as far as the mask says.
 * false when memory ran out. */
bool stele_harm_inflict(stele_plane colour[3], const stele_plane *mask, stele_harm harm,
                        float letter, float contrast, stele_random *random);

#endif
