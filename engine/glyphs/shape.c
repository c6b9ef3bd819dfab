#include "engine/glyphs/shape.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/image/mean.h"
#include "kernels/vectorised.h"

static stele_plane blur_known(const stele_plane *grey, const stele_plane *known, float sigma)
{
    return known ? stele_mean_nearby(grey, known, sigma, 1e-4F) : stele_plane_blur(grey, sigma);
}

stele_plane stele_shape_filter(const stele_plane *grey, const stele_plane *known)
{
    stele_plane fine = blur_known(grey, known, STELE_SHAPE_HEIGHT / 40.0F);
    stele_plane coarse = blur_known(grey, known, STELE_SHAPE_HEIGHT / 6.0F);
    stele_plane_add(&fine, -1, &coarse);
    stele_plane_release(&coarse);
    return fine;
}

float stele_shape_normalise(stele_plane *marks)
{
    if (!marks->values) return 0;
    float norm = sqrtf(stele_shape_dot(marks, marks, 0, 0)) + 1e-6F;
    for (size_t i = 0; i < stele_plane_area(marks); i++)
        marks->values[i] /= norm;
    return norm;
}

STELE_VECTORISED float stele_shape_dot(const stele_plane *marks, const stele_plane *stamp, int x,
                                       int y)
{
    enum { LANES = 8 }; /* Sums kept apart until the end: rows are too short to add up each. */
    stele_box part =
        stele_box_intersect(stele_plane_box(marks), (stele_box){x, y, stamp->width, stamp->height});
    float lanes[LANES] = {0}, sum = 0;
    for (int row = part.y; row < part.y + part.height; row++) {
        const float *m = stele_plane_row(marks, row) + part.x;
        const float *s = stele_plane_row(stamp, row - y) + (part.x - x);
        int i = 0;
        for (; i + LANES <= part.width; i += LANES)
#pragma omp simd
            for (int k = 0; k < LANES; k++)
                lanes[k] += s[i + k] * m[i + k];
        for (; i < part.width; i++)
            sum += s[i] * m[i];
    }
    for (int k = 0; k < LANES; k++)
        sum += lanes[k];
    return sum;
}

float stele_shape_compare(const stele_plane *a, const stele_plane *b)
{
    int x = (a->width - b->width) / 2, y = (a->height - b->height) / 2;
    float best = 0;
    for (int dy = -2; dy <= 2; dy += 2)
        for (int dx = -3; dx <= 3; dx++)
            best = fmaxf(best, stele_shape_dot(a, b, x + dx, y + dy));
    return best;
}
