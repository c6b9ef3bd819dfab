/* The finest detail of a restored place: how much there should be, and adding it. */
#ifndef STELE_ENGINE_TEXTURE_GRAIN_H
#define STELE_ENGINE_TEXTURE_GRAIN_H

#include "engine/image/plane.h"
#include "engine/picture/picture.h"

/* All borrowed. */
typedef struct {
    const stele_picture *picture;
    const stele_region *damage;
    float *pixels; /* [damage->area][3], which stand in for the picture's. */
    float letter_height;
    const stele_watch *watch;
} stele_mend;

/* Sets fine, [region->area], to the lightness less its Gaussian mean. */
stele_status stele_grain_extract(float *fine, const stele_mend *mend, const stele_region *region,
                                 float sigma, stele_error *err);

/* Adds change, [damage->area], to the pixels' lightness, and leaves their hue. */
void stele_grain_add(const stele_mend *mend, const float *change);

/* Sets strength, [damage->area], over a part of the damage: to the median size of the finest detail
 * in the nearest of `intact`. Does nothing if that is empty; NULL means that memory ran out. */
stele_status stele_grain_expect(float *strength, const stele_mend *mend, const stele_region *part,
                                const stele_region *intact, stele_error *err);

/* Raises or lowers the pixels' finest detail until it has that strength, wherever that is above 0.
 */
stele_status stele_grain_match(const stele_mend *mend, const float *strength, stele_error *err);

#endif
