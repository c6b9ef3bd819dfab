/* The connected parts of a plane. */
#ifndef STELE_ENGINE_IMAGE_PARTS_H
#define STELE_ENGINE_IMAGE_PARTS_H

#include "engine/image/plane.h"

typedef struct {
    int *of;   /* [y][x]: each pixel's part, from 1, or 0 for none. The caller frees it. */
    int count; /* With that 0, so it is the length of an array by part. */
} stele_parts;

/* Joins the pixels above 0 that share a side. false when memory ran out, now or for the plane. */
bool stele_parts_find(stele_parts *out, const stele_plane *plane);

#endif
