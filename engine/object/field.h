/* A picture in memory with its lighting taken away: what structure is matched on and made from. */
#ifndef STELE_ENGINE_OBJECT_FIELD_H
#define STELE_ENGINE_OBJECT_FIELD_H

#include "engine/image/plane.h"
#include "engine/object/frame.h"
#include "engine/object/survey.h"

/* All its planes have one size. */
typedef struct {
    float letter_height; /* In its own pixels. Single lines may differ from it. */
    float small_height;  /* That of its smallest line, if that is much less; else 0. */
    /* Colour less lighting, so about 0 on average. Under the damage: less the damage's own. */
    stele_plane detail[3];
    stele_plane grey;   /* The mean of those. */
    stele_plane tone;   /* The damage's own: what was taken from grey there. Else 0. */
    stele_plane damage; /* 1 under the mask, else 0. */
    stele_plane intact; /* 1 on the undamaged written face, the only source of anything; else 0. */
    stele_frame frame;  /* Where it lies in its picture. */
} stele_field;

/* The picture's field is first. The exemplars' follow, resampled to its letter height. */
typedef struct {
    stele_field *items;
    int count;
} stele_fields;

/* The part of a decoded picture that `frame` names. `damage` may be NULL. Always release *out. */
stele_status stele_field_read(stele_field *out, const stele_picture *picture,
                              const stele_survey *survey, const stele_region *damage,
                              stele_frame frame, stele_error *err);

/* The root mean square of its intact grey, and at least an 8-bit step. */
float stele_field_contrast(const stele_field *field);

/* These accept all zero, and leave it so. */
void stele_field_release(stele_field *field);
void stele_fields_release(stele_fields *fields);

#endif
