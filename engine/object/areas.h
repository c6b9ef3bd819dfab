/* The ground, cut into areas along its edges and its damage. */
#ifndef STELE_ENGINE_OBJECT_AREAS_H
#define STELE_ENGINE_OBJECT_AREAS_H

#include "engine/image/parts.h"
#include "engine/object/ground.h"

/* Every seen cell is in a part. false when memory ran out. Always free out->of. */
bool stele_areas_find(stele_parts *out, const stele_ground *ground);

#endif
