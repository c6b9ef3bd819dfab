/* A view of a picture, as version 3 of the IIIF Image API asks for one. */
#ifndef STELE_ENGINE_TILES_VIEW_H
#define STELE_ENGINE_TILES_VIEW_H

#include "engine/error.h"
#include "kernels/region.h"

/* The largest view, which is what size `max` is held to. JPEG has no longer side. */
enum { STELE_IIIF_MOST_PIXELS = 25 * 1000 * 1000, STELE_IIIF_LONGEST_SIDE = 65500 };

typedef enum { STELE_IIIF_COLOUR, STELE_IIIF_GREY, STELE_IIIF_BITONAL } stele_iiif_quality;

typedef struct {
    stele_box region;  /* Inside the picture, and never empty. */
    int width, height; /* What the region is scaled to, before it is turned. */
    bool mirrored;
    int quarter_turns; /* Clockwise, 0 to 3. */
    stele_iiif_quality quality;
    bool lossless; /* PNG rather than JPEG. */
} stele_iiif_view;

/* Reads "{region}/{size}/{rotation}/{quality}.{format}" for a picture of this size as displayed.
 * A refusal blames the parameter at fault. */
stele_status stele_iiif_parse(stele_iiif_view *view, const char *path, int width, int height,
                              stele_error *err);

#endif
