/* A picture at every halving of its size, so that a view costs as much as it shows. Each level is
 * made when it is first wanted, and lies in a nameless file in TMPDIR, or in the picture's own. */
#ifndef STELE_ENGINE_TILES_PYRAMID_H
#define STELE_ENGINE_TILES_PYRAMID_H

#include <stdint.h>

#include "engine/picture/picture.h"
#include "engine/tiles/view.h"

enum { STELE_PYRAMID_LEVELS = 18 };

typedef struct {
    stele_picture *picture; /* Holds its file open, which may then be deleted. */
    VipsImage *levels[STELE_PYRAMID_LEVELS];
} stele_pyramid;

/* Writes the view to `path` as sRGB. After a failure the pyramid can only be released. */
stele_status stele_pyramid_render(stele_pyramid *pyramid, const stele_iiif_view *view,
                                  const char *path, stele_error *err);

/* What its levels take on disk. */
uint64_t stele_pyramid_bytes(const stele_pyramid *pyramid);

void stele_pyramid_release(stele_pyramid *pyramid);

#endif
