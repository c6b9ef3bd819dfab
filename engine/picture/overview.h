/* Some of a picture's pixels, averaged down to a size that memory can always hold. */
#ifndef STELE_ENGINE_PICTURE_OVERVIEW_H
#define STELE_ENGINE_PICTURE_OVERVIEW_H

#include "engine/image/plane.h"
#include "engine/picture/picture.h"

typedef struct {
    int width, height;     /* The picture's. */
    int factor;            /* Its pixels along one side of a cell. */
    stele_plane share;     /* How much of each cell was counted, from 0 to 1. */
    stele_plane colour[3]; /* The mean of what was counted, times that share. */
    float chroma;          /* How far any cell's red or blue is from its green, if read. */
} stele_overview;

/* Counts what is outside `damage`, which may be NULL. Always release *out. */
stele_status stele_overview_read(stele_overview *out, const stele_picture *picture,
                                 const stele_region *damage, const stele_watch *watch,
                                 stele_error *err);

/* Counts only the region, whose pixels are given as [area][3]. Always release *out. */
stele_status stele_overview_of_region(stele_overview *out, int width, int height,
                                      const stele_region *region, const float *rgb,
                                      stele_error *err);

/* Uncounts every cell but these. false if nothing counted is left. */
bool stele_overview_keep(stele_overview *overview, const stele_region *cells);

/* The caller owns these: the mean of the channels, and the share that was not counted. */
stele_plane stele_overview_grey(const stele_overview *overview);
stele_plane stele_overview_missing(const stele_overview *overview);

/* Accepts all zero, and leaves it so. */
void stele_overview_release(stele_overview *overview);

#endif
