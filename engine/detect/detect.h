/* Finding damage from the picture alone. What is in doubt is left. */
#ifndef STELE_ENGINE_DETECT_DETECT_H
#define STELE_ENGINE_DETECT_DETECT_H

#include "engine/detect/scene.h"

/* Planes of the scene's size: 1 on the damage, else 0. They may overlap. */
typedef struct {
    stele_plane holes, patches, cracks;
} stele_detection;

/* Always release *out. */
stele_status stele_detection_make(stele_detection *out, const stele_scene *scene,
                                  const stele_watch *watch, stele_error *err);

/* Accepts all zero. */
void stele_detection_release(stele_detection *detection);

#endif
