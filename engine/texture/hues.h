/* Grams hold colour loosely, so MESA leaves pink and blue fringes on a stone of a single hue. */
#ifndef STELE_ENGINE_TEXTURE_HUES_H
#define STELE_ENGINE_TEXTURE_HUES_H

#include "engine/picture/lighting.h"

/* Makes the colours of `pixels`, [damage->area][3], stray no further than those around the damage
 * do. Their lightness stays as it is. */
stele_status stele_hues_restrain(float *pixels, const stele_picture *picture,
                                 const stele_lighting *lighting, const stele_region *damage,
                                 stele_error *err);

#endif
