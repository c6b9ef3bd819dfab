/* The texture pass: gives a structure the surface's grain, and may change nothing coarser. */
#include <math.h>

#include "engine/image/mask.h"
#include "engine/random.h"
#include "engine/texture/grain.h"
#include "engine/texture/targets.h"

/* Mended strokes are averages, which have lost their grain. They get the blank surface's. */
static bool seed_from_surface(stele_fill *fill, float sigma)
{
    for (int c = 0; c < 3; c++) {
        stele_plane mean = stele_plane_blur(&fill->surface[c], sigma);
        if (!mean.values) return false;
        for (size_t i = 0; i < stele_plane_area(&mean); i++)
            fill->detail[c].values[i] += fill->strokes.values[i] * (1 - fill->letters.values[i]) *
                                         (fill->surface[c].values[i] - mean.values[i]);
        stele_plane_release(&mean);
    }
    return true;
}

/* A field that was reduced has nothing as fine as the picture's pixels. */
static void seed_from_noise(const stele_mend *mend, const float *strength, int seed)
{
    stele_random random = {(uint64_t)seed};
    g_autofree float *noise = g_new(float, mend->damage->area);
    for (size_t i = 0; i < mend->damage->area; i++)
        noise[i] = 4 * strength[i] * (stele_random_uniform(&random) - 0.5F);
    stele_grain_add(mend, noise);
}

/* Runs MESA from the pixels, and keeps only the fine part of what it does to their lightness. */
static stele_status refine(stele_work *work, const stele_mend *mend, stele_error *err)
{
    size_t area = work->damage->area;
    float sigma = fmaxf(mend->letter_height / 50, 0.6F);
    g_autofree float *start = g_memdup2(mend->pixels, 3 * area * sizeof *start);
    g_autofree float *before = g_new0(float, area);
    g_autofree float *after = g_new0(float, area);
    stele_status status = stele_grain_extract(before, mend, work->damage, sigma, err);
    if (!status) status = stele_work_texture(work, err);
    if (!status) status = stele_grain_extract(after, mend, work->damage, sigma, err);
    if (status) return status;
    for (size_t i = 0; i < area; i++)
        after[i] = (after[i] - before[i]);
    memcpy(mend->pixels, start, 3 * area * sizeof *start);
    stele_grain_add(mend, after);
    return STELE_OK;
}

stele_status stele_work_finish(stele_work *work, stele_error *err)
{
    const stele_field *field = work->fields.items;
    bool reduced = field->frame.scale < 1;
    if (!seed_from_surface(&work->fill, fmaxf(field->letter_height / 50, 1)))
        return stele_fail_memory(err);
    stele_status status = stele_work_light(work, err);
    if (status) return status;

    stele_mend mend = {work->picture, work->damage, work->pixels, work->survey.letter_height,
                       work->watch};
    stele_region *ring = stele_targets_ring(work, STELE_MOST_DAMAGED_PIXELS);
    if (!ring) return stele_fail_memory(err);
    /* A mask over everything leaves only the exemplars to go by. */
    bool matched = ring->area > 0;
    g_autofree float *strength = g_new0(float, work->damage->area);
    if (matched) status = stele_grain_expect(strength, &mend, ring, err);
    stele_region_free(ring);

    if (!status && reduced) seed_from_noise(&mend, strength, work->options->seed);
    if (!status) status = refine(work, &mend, err);
    if (!status && matched) status = stele_grain_match(&mend, strength, err);
    return status;
}
