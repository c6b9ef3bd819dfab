/* The evidence for a crack or a scratch, at each pixel and heading.
 *
 * A furrow is a dark or a pale line or a strip of broken surface. Letters have such lines too, but
 * in the same rows and directions all along their line. So a furrow counts only as far as its like
 * is rare to the left and right of it: stems and serifs earn nothing, and what crosses the lines
 * does. */
#ifndef STELE_ENGINE_DETECT_FURROWS_H
#define STELE_ENGINE_DETECT_FURROWS_H

#include "engine/detect/looks.h"
#include "engine/detect/trails.h"

/* The scene as it is, or turned about its diagonal so that level paths run down it. */
typedef struct {
    bool turned, pale;
    stele_plane lined, broken;  /* From 0 to 1. */
    stele_tensor_planes tensor; /* Over its trace. */
    stele_plane barred;         /* A shape. */
    stele_plane steep, level;   /* The share of furrows of each kind in the rows nearby. */
} stele_furrows;

/* Makes both views, of dark lines and broken surface or else of pale lines. false when memory ran
 * out. Always release each. */
bool stele_furrows_measure(stele_furrows views[2], const stele_looks *looks,
                           const stele_plane *barred, bool pale);
void stele_furrows_release(stele_furrows *view);

/* For stele_trails_find: from 1 on a rare furrow down to a loss where there is none. */
stele_plane stele_furrows_gain(const stele_furrows *view, float angle, float letter_height);

#endif
