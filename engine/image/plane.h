/* One channel of a picture, in memory. */
#ifndef STELE_ENGINE_IMAGE_PLANE_H
#define STELE_ENGINE_IMAGE_PLANE_H

typedef struct {
    int width, height;
    float *values; /* [y][x] */
} stele_plane;

#endif
