#include "engine/fill/seam.h"

#include <math.h>

#include "engine/fill/sketch.h"

/* How much of a colour goes with grey, in marks darker and paler than the surface. */
typedef struct {
    float dark, pale;
} tint;

static tint measure_tint(const stele_field *field, int colour)
{
    double products[2] = {1e-6, 1e-6}, energies[2] = {1e-6, 1e-6};
    for (size_t i = 0; i < stele_plane_area(&field->grey); i++) {
        float grey = field->grey.values[i] * field->intact.values[i];
        products[grey > 0] += grey * field->detail[colour].values[i];
        energies[grey > 0] += grey * grey;
    }
    return (tint){(float)(products[0] / energies[0]), (float)(products[1] / energies[1])};
}

static float tinted(tint by, float grey)
{
    return grey * (grey > 0 ? by.pale : by.dark);
}

/* Replaces *misfit by its mean over the sound pixels nearby, fading as those grow few. */
static void spread(stele_plane *misfit, const stele_field *field, const stele_plane *near,
                   float sigma, float fade)
{
    for (size_t i = 0; misfit->values && i < stele_plane_area(misfit); i++)
        misfit->values[i] *= 1 - field->damage.values[i];
    stele_plane_replace(misfit, stele_plane_blur(misfit, sigma));
    for (size_t i = 0; misfit->values && i < stele_plane_area(misfit); i++)
        misfit->values[i] /= 1 - near->values[i] + fade;
}

static stele_plane enlarge_grey(const stele_field *field, const stele_plane *mended)
{
    float sigma = 0.7F;
    stele_plane near = stele_plane_blur(&field->damage, sigma);
    stele_plane grey = stele_sketch_enlarge(mended, &near), misfit = stele_plane_copy(&grey);
    for (size_t i = 0; misfit.values && i < stele_plane_area(&misfit); i++)
        misfit.values[i] = field->grey.values[i] - grey.values[i];
    spread(&misfit, field, &near, sigma, 0.1F);
    for (size_t i = 0; misfit.values && i < stele_plane_area(&misfit); i++)
        misfit.values[i] += grey.values[i];
    stele_plane_release(&grey);
    stele_plane_release(&near);
    return misfit;
}

bool stele_seam_join(stele_fill *fill, const stele_field *field, const stele_plane *mended)
{
    float sigma = field->letter_height / 12;
    stele_plane grey = enlarge_grey(field, mended), near = stele_plane_blur(&field->damage, sigma);
    bool ok = grey.values && near.values;
    for (int c = 0; ok && c < 3; c++) {
        tint by = measure_tint(field, c);
        stele_plane hue = stele_plane_copy(&field->detail[c]);
        for (size_t i = 0; hue.values && i < stele_plane_area(&hue); i++)
            hue.values[i] -= tinted(by, field->grey.values[i]);
        spread(&hue, field, &near, sigma, 0.05F);
        ok = hue.values;
        float *detail = fill->detail[c].values;
        for (size_t i = 0; ok && i < stele_plane_area(&hue); i++)
            detail[i] +=
                fill->strokes.values[i] * (tinted(by, grey.values[i]) + hue.values[i] - detail[i]);
        stele_plane_release(&hue);
    }
    stele_plane_release(&near);
    stele_plane_release(&grey);
    return ok;
}
