/* Blank surface under the damage, made from the object's own unwritten places. */
#ifndef STELE_ENGINE_FILL_SURFACE_H
#define STELE_ENGINE_FILL_SURFACE_H

#include <stdint.h>

#include "engine/fill/fill.h"
#include "engine/watch.h"

typedef enum {
    STELE_BLANK_PATCHES, /* Many small patches, from nearby. */
    STELE_BLANK_STRIP,   /* One strip, tiled, as in the Bodmer paper. */
} stele_blank_source;

/* Sets fill->surface and fill->detail under all the damage. `lighting` is the picture's. */
stele_status stele_surface_lay(stele_fill *fill, const stele_fields *fields,
                               const stele_lighting *lighting, stele_blank_source kind,
                               uint64_t seed, const stele_watch *watch, stele_error *err);

#endif
