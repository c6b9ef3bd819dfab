/* What parts of the ground hold, and how they lie to the face that has been found so far. */
#ifndef STELE_ENGINE_OBJECT_CENSUS_H
#define STELE_ENGINE_OBJECT_CENSUS_H

#include "engine/image/parts.h"
#include "engine/object/ground.h"

/* Planes of the ground's size. */
typedef struct {
    stele_plane cells;     /* 1 or 0. */
    stele_plane colour[3]; /* Theirs, carried on from the nearest; all zero until it is measured. */
} stele_face_so_far;

typedef struct {
    float cells;
    /* Lengths: its outline, and what of that borders on the seen face, on damage, and on damage
     * that the face has not reached. */
    float outline, by_face, by_damage, by_stray_damage;
    float writing, marks, contrast; /* Means. The contrast is with the face nearby. */
    stele_colour colour;
    bool at_frame, is_face;
} stele_census;

/* One for each part, for g_free. The first, for the cells in no part, is all zero. */
stele_census *stele_census_take(const stele_parts *parts, const stele_ground *ground,
                                const stele_face_so_far *face);

static inline float stele_face_contrast(const stele_face_so_far *face, const stele_ground *ground,
                                        int cell)
{
    return stele_colour_contrast(stele_colour_at(ground->colour, cell),
                                 stele_colour_at(face->colour, cell));
}

#endif
