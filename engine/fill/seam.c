#include "engine/fill/seam.h"

#include <math.h>

#include "engine/fill/sketch.h"
#include "engine/image/mean.h"

/* How much of a colour goes with grey, in marks darker and paler than the surface. */
typedef struct {
    float dark, pale;
} tint;

static tint measure_tint(const stele_field *field, int colour)
{
    double dark_product = 1e-6, dark_energy = 1e-6, pale_product = 1e-6, pale_energy = 1e-6;
    for (int y = 0; y < field->grey.height; y++) {
        const float *grey = stele_plane_row(&field->grey, y),
                    *intact = stele_plane_row(&field->intact, y),
                    *detail = stele_plane_row(&field->detail[colour], y);
        float darks = 0, pales = 0, dark_squares = 0, pale_squares = 0;
#pragma omp simd reduction(+ : darks, pales, dark_squares, pale_squares)
        for (int x = 0; x < field->grey.width; x++) {
            float mark = grey[x] * intact[x], pale = MAX(mark, 0), dark = mark - pale;
            darks += dark * detail[x];
            pales += pale * detail[x];
            dark_squares += dark * dark;
            pale_squares += pale * pale;
        }
        dark_product += darks, dark_energy += dark_squares;
        pale_product += pales, pale_energy += pale_squares;
    }
    return (tint){(float)(dark_product / dark_energy), (float)(pale_product / pale_energy)};
}

static float tinted(tint by, float grey)
{
    return grey * (grey > 0 ? by.pale : by.dark);
}

/* `mended` at the field's size, with what it misses at the mask's edge carried a pixel inward. */
static stele_plane enlarge_grey(const stele_field *field, const stele_plane *sound,
                                const stele_plane *mended)
{
    const float sigma = 0.7F;
    stele_plane grey = stele_plane_blur(&field->damage, sigma);
    stele_plane_replace(&grey, stele_sketch_enlarge(mended, &grey));
    stele_plane misfit = stele_plane_copy(&grey);
    for (size_t i = 0; misfit.values && i < stele_plane_area(&misfit); i++)
        misfit.values[i] = field->grey.values[i] - grey.values[i];
    stele_plane_replace(&misfit, stele_mean_nearby(&misfit, sound, sigma, 0.1F));
    for (size_t i = 0; misfit.values && i < stele_plane_area(&misfit); i++)
        misfit.values[i] += grey.values[i];
    stele_plane_release(&grey);
    return misfit;
}

/* Colour follows from grey as it does in the picture, so an exemplar's light does not matter; the
 * rest of it, a stain for instance, is carried in from the edge. */
static bool join_colour(stele_fill *fill, const stele_field *field, const stele_plane *sound,
                        const stele_plane *grey, int colour)
{
    tint by = measure_tint(field, colour);
    stele_plane rest = stele_plane_copy(&field->detail[colour]);
    for (size_t i = 0; rest.values && i < stele_plane_area(&rest); i++)
        rest.values[i] -= tinted(by, field->grey.values[i]);
    stele_plane_replace(&rest, stele_mean_nearby(&rest, sound, field->letter_height / 12, 0.05F));
    if (!rest.values) return false;
    float *detail = fill->detail[colour].values;
    for (size_t i = 0; i < stele_plane_area(&rest); i++)
        if (fill->strokes.values[i] > 0)
            detail[i] += fill->strokes.values[i] *
                         (tinted(by, grey->values[i]) + rest.values[i] - detail[i]);
    stele_plane_release(&rest);
    return true;
}

bool stele_seam_join(stele_fill *fill, const stele_field *field, const stele_plane *sound,
                     const stele_plane *mended)
{
    stele_plane grey = enlarge_grey(field, sound, mended);
    bool ok = grey.values;
    for (int colour = 0; ok && colour < 3; colour++)
        ok = join_colour(fill, field, sound, &grey, colour);
    stele_plane_release(&grey);
    return ok;
}
