/* A mask as people save it, turned into the set of damaged pixels. */
#ifndef STELE_ENGINE_PICTURE_MASK_H
#define STELE_ENGINE_PICTURE_MASK_H

#include "engine/picture/picture.h"

enum { STELE_MOST_DAMAGED_PIXELS = 16 * 1000 * 1000 };

/* As stele_picture_open, for a mask of `picture`: a picture of its shape at any scale, or selectors
 * or SVG shapes. Needs only their headers. */
stele_status stele_mask_open(stele_picture **out, const stele_file *file, const char *input,
                             const stele_picture *picture, stele_error *err);

/* The damage that a decoded mask shows, on a grid of width by height, and widened by `dilate`.
 * On success the caller owns *out, which may be empty; on failure it is NULL. left_out may
 * be NULL; it gets a box round any marks that were too faint to count, or else all zero. */
stele_status stele_mask_region(stele_region **out, stele_box *left_out, const stele_picture *mask,
                               int width, int height, int dilate, stele_error *err);

#endif
