#include "engine/object/holes.h"

#include <math.h>

/* A hole is at least this pale, and this much paler than the surface. */
static const float least_pallor = 0.8F, least_contrast = 0.3F;
/* In letter heights. A cut's lit side can be as pale, but is thinner. */
static const float least_width = 1.0F / 40;

/* Sets `pale`, which holds the surface, to 1 where a hole may be. false if the pale marks outweigh
 * the dark ones, since they are then the writing, as in a rubbing. */
static bool find_pale(stele_plane *pale, const stele_plane *face, const stele_overview *overview)
{
    double lighter = 0, darker = 0;
    for (size_t i = 0; i < stele_plane_area(pale); i++) {
        float share = overview->share.values[i], surface = pale->values[i];
        pale->values[i] = 0;
        if (share == 0) continue;
        float green = overview->colour[1].values[i] / share, step = green - surface;
        pale->values[i] = green > least_pallor && step > least_contrast;
        lighter += face->values[i] * pale->values[i] * step;
        darker += face->values[i] * MAX(-step - least_contrast / 6, 0);
    }
    return lighter > 0 && lighter < 4 * darker;
}

bool stele_holes_cut(stele_plane *face, const stele_overview *overview, const stele_plane *surface,
                     float letter_height)
{
    stele_plane holes = stele_plane_resize(surface, face->width, face->height);
    if (holes.values && find_pale(&holes, face, overview)) {
        /* Thin ones go, and the rest grow back over their bright rims. */
        float sigma = fmaxf(least_width * letter_height, 0.6F);
        stele_plane_replace(&holes, stele_plane_threshold(stele_plane_blur(&holes, sigma), 0.7F));
        stele_plane_replace(&holes, stele_plane_blur(&holes, 1.5F * sigma));
        for (size_t i = 0; holes.values && i < stele_plane_area(&holes); i++)
            if (holes.values[i] > 0.05F) face->values[i] = 0;
    }
    bool ok = holes.values;
    stele_plane_release(&holes);
    return ok;
}
