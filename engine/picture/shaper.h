/* A quick way to sRGB for RGB profiles that are three curves and a matrix, as nearly all are. At 16
 * bits Little CMS has none, and takes several times as long. */
#ifndef STELE_ENGINE_PICTURE_SHAPER_H
#define STELE_ENGINE_PICTURE_SHAPER_H

#include <glib.h>

typedef struct stele_shaper stele_shaper;

/* Takes two cmsHPROFILE. The caller frees the result with g_free. NULL for any other profile. */
stele_shaper *stele_shaper_new(void *profile, void *srgb);

/* samples and rgb are [count][3]. */
void stele_shaper_apply(const stele_shaper *shaper, const guint16 *samples, size_t count,
                        float *rgb);

#endif
