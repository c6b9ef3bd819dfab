#include "engine/image/mean.h"

#include <math.h>

#include "kernels/integers.h"

/* The grid is as coarse as this sigma, in cells, allows. */
static const float cell_sigma = 3;
/* Where less than this share of a neighbourhood was counted, a wider mean makes up the rest. The
 * coarse levels ask for more, which spreads the change across a hole evenly. */
static const float least_share = 0.02F, least_coarse_share = 0.5F;

/* A smoothed plane and ever smaller copies of it, down to a single cell. */
typedef struct {
    stele_plane level[24];
    int count;
} pyramid;

static pyramid pyramid_new(const stele_plane *plane, float sigma)
{
    float cell = fmaxf(sigma / cell_sigma, 1);
    int width = (int)ceilf((float)plane->width / cell);
    int height = (int)ceilf((float)plane->height / cell);
    stele_plane cells = cell > 1 ? stele_plane_resize(plane, width, height) : (stele_plane){0};
    pyramid out = {.level = {stele_plane_blur(cell > 1 ? &cells : plane, sigma / cell)},
                   .count = 1};
    stele_plane_release(&cells);
    for (; width > 1 || height > 1; out.count++) {
        width = stele_ceil_div(width, 2);
        height = stele_ceil_div(height, 2);
        out.level[out.count] = stele_plane_resize(&out.level[out.count - 1], width, height);
    }
    return out;
}

static void pyramid_release(pyramid *planes)
{
    for (int i = 0; i < planes->count; i++)
        stele_plane_release(&planes->level[i]);
}

/* Replaces a wider mean with sum / share, but leans on it wherever share is below `enough`. */
static void refine(stele_plane *mean, const stele_plane *sum, const stele_plane *share,
                   float enough)
{
    if (!sum->values || !share->values) {
        stele_plane_release(mean);
        return;
    }
    stele_plane_replace(mean, stele_plane_resize(mean, sum->width, sum->height));
    for (size_t i = 0; mean->values && i < stele_plane_area(mean); i++) {
        float lean = stele_clampf(enough - share->values[i], 0, enough);
        mean->values[i] = (sum->values[i] + lean * mean->values[i]) / (share->values[i] + lean);
    }
}

/* From the mean of the whole picture to the finest, each filling the next one's holes. */
static stele_plane local_mean(const pyramid *sums, const pyramid *shares)
{
    stele_plane mean = stele_plane_new(1, 1);
    for (int top = sums->count - 1, i = top; i >= 0; i--) {
        float enough = i == top ? 0 : i == 0 ? least_share : least_coarse_share;
        refine(&mean, &sums->level[i], &shares->level[i], enough);
    }
    return mean;
}

stele_plane stele_mean_grid(const stele_plane *sum, const stele_plane *share, float sigma)
{
    if (!sum->values || !share->values) return (stele_plane){0};
    pyramid sums = pyramid_new(sum, sigma), shares = pyramid_new(share, sigma);
    stele_plane mean = local_mean(&sums, &shares);
    pyramid_release(&shares);
    pyramid_release(&sums);
    return mean;
}

stele_plane stele_mean_where(const stele_plane *plane, const stele_plane *weight, float sigma)
{
    stele_plane out = stele_plane_product(plane, weight);
    stele_plane_replace(&out, stele_mean_grid(&out, weight, sigma));
    if (out.width < weight->width || out.height < weight->height)
        stele_plane_replace(&out, stele_plane_resize(&out, weight->width, weight->height));
    return out;
}

stele_plane stele_mean_nearby(const stele_plane *plane, const stele_plane *weight, float sigma,
                              float faint)
{
    stele_plane out = stele_plane_product(plane, weight), share = stele_plane_blur(weight, sigma);
    stele_plane_replace(&out, share.values ? stele_plane_blur(&out, sigma) : share);
    size_t area = share.values && out.values ? stele_plane_area(&out) : 0;
    for (size_t i = 0; i < area; i++)
        out.values[i] /= share.values[i] + faint;
    stele_plane_release(&share);
    return out;
}
