/* A picture as the detector sees it: grey, with its letters at one size. */
#ifndef STELE_ENGINE_DETECT_SCENE_H
#define STELE_ENGINE_DETECT_SCENE_H

#include "engine/object/frame.h"
#include "engine/object/lines.h"
#include "engine/object/survey.h"

/* All its planes have one size, and its lengths are in their pixels. */
typedef struct {
    stele_frame frame; /* The whole picture. */
    float letter_height;
    stele_plane grey;
    stele_plane face; /* 1 on the written face, else 0. */
    stele_courses courses;
} stele_scene;

/* Of a decoded picture, with its survey. Always release *out. */
stele_status stele_scene_read(stele_scene *out, const stele_picture *picture,
                              const stele_survey *survey, stele_error *err);

/* Accepts all zero, and leaves it so. */
void stele_scene_release(stele_scene *scene);

#endif
