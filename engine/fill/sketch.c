#include "engine/fill/sketch.h"

#include <math.h>
#include <string.h>

#include "engine/image/mean.h"
#include "engine/quantile.h"
#include "kernels/integers.h"

enum { MARGIN = STELE_SKETCH_MARGIN, MOST_SAMPLES = 1 << 15, MOST_ENLARGED_AREA = 1 << 21 };

static float scale_of(const stele_field *field)
{
    float most = sqrtf(MOST_ENLARGED_AREA / (float)stele_plane_area(&field->grey));
    return fminf(STELE_SKETCH_LETTER / field->letter_height, fmaxf(most, 1));
}

float stele_sketch_letter(const stele_field *field)
{
    return scale_of(field) * field->letter_height;
}

stele_plane stele_sketch_reduce(const stele_plane *plane, const stele_field *field,
                                stele_scaling stretch)
{
    float scale = scale_of(field);
    int width = stele_max((int)lroundf(field->grey.width * scale * stretch.x), 1);
    int height = stele_max((int)lroundf(field->grey.height * scale * stretch.y), 1);
    stele_plane small = stele_plane_resize(plane, width, height);
    if (!small.values) return small;
    stele_plane out = stele_plane_new(width + 2 * MARGIN, height + 2 * MARGIN);
    for (int y = 0; out.values && y < height; y++)
        memcpy(stele_plane_row(&out, y + MARGIN) + MARGIN, stele_plane_row(&small, y),
               (size_t)width * sizeof(float));
    stele_plane_release(&small);
    return out;
}

bool stele_sketch_make(stele_sketch *out, const stele_field *field, const stele_plane *counted,
                       stele_scaling stretch)
{
    *out = (stele_sketch){stele_plane_product(&field->grey, counted),
                          stele_sketch_reduce(counted, field, stretch)};
    if (!out->share.values) return false;
    stele_plane_replace(&out->grey, stele_sketch_reduce(&out->grey, field, stretch));
    for (size_t i = 0; out->grey.values && i < stele_plane_area(&out->grey); i++)
        out->grey.values[i] /= fmaxf(out->share.values[i], 1e-3F);
    return out->grey.values;
}

/* Keys's cubic, set to sharpen a little, since reducing blurred. */
static float cubic(float distance)
{
    const float a = -0.75F, d = fabsf(distance);
    return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

static float sample(const stele_plane *plane, float x, float y)
{
    int left = (int)x - 1, top = (int)y - 1;
    float sum = 0;
    for (int row = top; row < top + 4; row++)
        for (int column = left; column < left + 4; column++)
            sum += cubic(y - row) * cubic(x - column) * stele_plane_row(plane, row)[column];
    return sum;
}

stele_plane stele_sketch_enlarge(const stele_plane *plane, const stele_plane *wanted)
{
    if (!plane->values || !wanted->values) return (stele_plane){0};
    stele_plane out = stele_plane_new(wanted->width, wanted->height);
    float across = (float)(plane->width - 2 * MARGIN) / out.width;
    float down = (float)(plane->height - 2 * MARGIN) / out.height;
    for (int y = 0; out.values && y < out.height; y++)
        for (int x = 0; x < out.width; x++)
            if (stele_plane_row(wanted, y)[x] > 0)
                stele_plane_row(&out, y)[x] = sample(plane, (x + 0.5F) * across - 0.5F + MARGIN,
                                                     (y + 0.5F) * down - 0.5F + MARGIN);
    return out;
}

stele_plane stele_sketch_band(const stele_sketch *sketch, float fine, float broad)
{
    stele_plane sharp = stele_mean_nearby(&sketch->grey, &sketch->share, fine, 1e-4F);
    if (!sharp.values) return sharp;
    stele_plane band = stele_mean_nearby(&sketch->grey, &sketch->share, broad, 1e-4F);
    for (size_t i = 0; band.values && i < stele_plane_area(&band); i++)
        band.values[i] = (sharp.values[i] - band.values[i]) * sketch->share.values[i];
    stele_plane_release(&sharp);
    return band;
}

stele_plane stele_sketch_energy(const stele_sketch *sketch, float fine, float broad, float sigma)
{
    stele_plane energy = stele_sketch_band(sketch, fine, broad);
    stele_plane_replace(&energy, stele_plane_product(&energy, &energy));
    stele_plane_replace(&energy, stele_mean_nearby(&energy, &sketch->share, sigma, 1e-4F));
    return energy;
}

float stele_sketch_quantile(const stele_sketch *sketch, const stele_plane *plane, float share)
{
    size_t step = stele_plane_area(plane) / MOST_SAMPLES + 1, count = 0;
    float *sample = g_new(float, MOST_SAMPLES);
    for (size_t i = 0; i < stele_plane_area(plane); i += step)
        if (sketch->share.values[i] > 0.5F) sample[count++] = plane->values[i];
    float value = stele_quantile(sample, count, share, 1);
    g_free(sample);
    return value;
}

void stele_sketch_release(stele_sketch *sketch)
{
    stele_plane_release(&sketch->grey);
    stele_plane_release(&sketch->share);
}
