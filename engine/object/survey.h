/* What one look over a whole picture tells: its face, its letters' height, its lighting, and if it
 * is grey.
 */
#ifndef STELE_ENGINE_OBJECT_SURVEY_H
#define STELE_ENGINE_OBJECT_SURVEY_H

#include "engine/letters/widths.h"
#include "engine/picture/lighting.h"

typedef struct {
    float letter_height; /* In the picture's pixels. */
    bool height_sure;
    bool colourless; /* Even if it is stored as RGB. */
    stele_lighting lighting;
    stele_region *face; /* The written face, in the picture's pixels. It includes the damage. */
    /* Reduced copies, for finding lines and for OCR. `missing` is 1 off the intact face. */
    stele_plane grey, missing;
    float cell; /* One of their pixels, in the picture's. */
} stele_survey;

typedef struct {
    const stele_region *damage; /* What to ignore, or NULL. It must leave a pixel. */
    const stele_picture *face;  /* A decoded mask of the face, or NULL to find it. */
    float known_height;         /* Above 0 where there is no need to measure. */
    float likely_height;        /* Above 0 where this beats a doubtful measurement. */
} stele_survey_hints;

/* Always release *out. */
stele_status stele_survey_take(stele_survey *out, const stele_picture *picture,
                               stele_survey_hints hints, const stele_watch *watch,
                               stele_error *err);

/* The reach of the lighting: wide enough to pass over a stroke. */
static inline float stele_survey_sigma(const stele_survey *survey)
{
    return survey->letter_height / 2;
}

/* Borrows the survey. `scale` is one of its picture's pixels in those of the damaged picture. */
stele_sheet stele_survey_sheet(const stele_survey *survey, float scale);

/* The thin damage that has strayed off the face, as a scratch on the print does. Wide damage is
 * taken for lost face wherever it is. As for any region, the caller owns the result. */
stele_region *stele_survey_astray(const stele_survey *survey, const stele_region *damage);

/* Frees the reduced copies, which take most of its memory. */
void stele_survey_drop_sheet(stele_survey *survey);

/* Accepts all zero, and leaves it so. */
void stele_survey_release(stele_survey *survey);

#endif
