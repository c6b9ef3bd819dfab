/* Proposing a mask from the picture alone. */
#ifndef STELE_ENGINE_DETECT_DETECT_H
#define STELE_ENGINE_DETECT_DETECT_H

#include "engine/detect/scene.h"

/* A plane of the scene's size, as in plane.h: 1 on the damage, else 0. */
stele_plane stele_damage_find(const stele_scene *scene);

#endif
