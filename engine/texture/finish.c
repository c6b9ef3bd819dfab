/* The texture pass: gives a structure the surface's grain, and may change nothing coarser. */
#include <math.h>

#include "engine/image/mask.h"
#include "engine/random.h"
#include "engine/texture/grain.h"
#include "engine/texture/targets.h"

/* Gaussian sigmas, in letter heights. Only what the first leaves out may change. The second parts
 * the grain that is seeded from what would blur a stroke; the third passes the strokes' edges. */
static const float finest_kept = 1 / 25.0F, seeded = 1 / 50.0F, edges_passed = 1 / 12.0F;
static const float least_sigma = 1; /* Pixels. */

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

static stele_status extract(float *fine, const stele_mend *mend, float letter_heights,
                            stele_error *err)
{
    float sigma = fmaxf(letter_heights * mend->letter_height, least_sigma);
    return stele_grain_extract(fine, mend, mend->damage, sigma, err);
}

/* Runs MESA, and keeps the fine part of what it does to the lightness. Its targets hold letters, so
 * it would sow blank surface with scraps of their edges: it may sharpen the edges that are there,
 * and elsewhere only stir the grain. */
static stele_status refine(stele_work *work, const stele_mend *mend, const float *strength,
                           stele_error *err)
{
    size_t area = work->damage->area;
    g_autofree float *start = g_memdup2(mend->pixels, 3 * area * sizeof *start);
    g_autofree float *edges = g_new0(float, area);
    g_autofree float *before = g_new0(float, area);
    g_autofree float *change = g_new0(float, area);
    stele_status status = extract(edges, mend, edges_passed, err);
    if (!status) status = extract(before, mend, finest_kept, err);
    if (!status) status = stele_work_texture(work, err);
    if (!status) status = extract(change, mend, finest_kept, err);
    if (status) return status;
    for (size_t i = 0; i < area; i++) {
        float most = 0.3F * strength[i] + fmaxf(fabsf(edges[i] - before[i]) - strength[i], 0);
        change[i] = most > 0 ? most * tanhf((change[i] - before[i]) / most) : 0;
    }
    memcpy(mend->pixels, start, 3 * area * sizeof *start);
    stele_grain_add(mend, change);
    return STELE_OK;
}

stele_status stele_work_finish(stele_work *work, stele_error *err)
{
    const stele_field *field = work->fields.items;
    bool reduced = field->frame.scale < 1;
    if (!seed_from_surface(&work->fill, fmaxf(seeded * field->letter_height, least_sigma)))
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
    if (!status) status = refine(work, &mend, strength, err);
    if (!status && matched) status = stele_grain_match(&mend, strength, err);
    return status;
}
