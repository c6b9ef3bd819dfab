/* The strokes under the damage, at a sketch's scale, from overlapping windows. */
#ifndef STELE_ENGINE_FILL_ESTIMATE_H
#define STELE_ENGINE_FILL_ESTIMATE_H

#include "engine/fill/kriging.h"

typedef enum { STELE_GLANCE, STELE_STUDY } stele_care;

/* *out is the remains' grey, mended at least where `wanted` is above 0. Always release it. */
stele_status stele_estimate_strokes(stele_plane *out, const stele_hand *hand,
                                    const stele_remains *remains, const stele_plane *wanted,
                                    stele_care care, const stele_watch *watch, stele_error *err);

#endif
